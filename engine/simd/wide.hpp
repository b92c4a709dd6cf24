// The vocabulary of the `avx512` kernels: 64 bytes at a time, with masks that are plain words.
//
// Few kernels gain by it, and those gain by instructions that Highway 1.0 does not offer. So each
// is written once more, under `#if HWY_ONCE && ESCPIPE_HAS_WIDE`, and is chosen by ESCPIPE_WIDE_OR.
#pragma once

#include "engine/simd/instruction_set.hpp"

#ifndef __x86_64__
#define ESCPIPE_HAS_WIDE 0
#define ESCPIPE_WIDE_OR(wide_kernel, other) (other)
#else
#include <immintrin.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "engine/core/ascii.hpp"
#include "engine/simd/ascii_table.hpp"

#define ESCPIPE_HAS_WIDE 1
#define ESCPIPE_WIDE_OR(wide_kernel, other) \
  (::escpipe::simd::in_use() == ::escpipe::simd::InstructionSet::avx512 ? (wide_kernel) : (other))

/// For each function and lambda that holds a wide vector.
#define ESCPIPE_WIDE \
  __attribute__((target("avx2,bmi,bmi2,fma,popcnt,avx512f,avx512bw,avx512vbmi,avx512vbmi2")))
#define ESCPIPE_WIDE_INLINE ESCPIPE_WIDE __attribute__((always_inline)) inline

namespace escpipe::simd::wide {

using Bytes = __m512i;
/// Bit i is lane i.
using Mask = std::uint64_t;
inline constexpr std::size_t lanes = 64;
/// For the masked form of an instruction, where g++ 12 wrongly warns of the plain one.
inline constexpr Mask every_lane = ~Mask{0};

/// The table whose entry i is `entry(i)`.
template <std::size_t Size = lanes, class Entry>
constexpr std::array<std::uint8_t, Size> tabulate(Entry entry) {
  std::array<std::uint8_t, Size> table{};
  for (std::size_t i = 0; i < Size; ++i) table[i] = static_cast<std::uint8_t>(entry(i));
  return table;
}

ESCPIPE_WIDE_INLINE Bytes load(const void* from) { return _mm512_loadu_si512(from); }
ESCPIPE_WIDE_INLINE void store(Bytes bytes, char* to) { _mm512_storeu_si512(to, bytes); }
ESCPIPE_WIDE_INLINE Bytes splat(std::uint8_t byte) {
  return _mm512_set1_epi8(static_cast<char>(byte));
}
ESCPIPE_WIDE_INLINE Bytes splat_word(std::uint64_t word) {
  return _mm512_set1_epi64(static_cast<long long>(word));
}

/// Loads a table of 16 entries into each quarter of a vector.
ESCPIPE_WIDE_INLINE Bytes load_table(const void* entries) {
  return _mm512_maskz_broadcast_i32x4(0xFFFF,
                                      _mm_loadu_si128(static_cast<const __m128i*>(entries)));
}

/// The lanes before `count`, which is at most 255.
ESCPIPE_WIDE_INLINE Mask first_lanes(std::size_t count) { return _bzhi_u64(every_lane, count); }

ESCPIPE_WIDE_INLINE Mask equal(Bytes bytes, std::uint8_t byte) {
  return _mm512_cmpeq_epi8_mask(bytes, splat(byte));
}
ESCPIPE_WIDE_INLINE Mask is_non_ascii(Bytes bytes) { return _mm512_movepi8_mask(bytes); }
ESCPIPE_WIDE_INLINE Mask is_non_zero(Bytes bytes) { return _mm512_test_epi8_mask(bytes, bytes); }

ESCPIPE_WIDE_INLINE Bytes select(Mask mask, Bytes yes, Bytes no) {
  return _mm512_mask_mov_epi8(no, mask, yes);
}

/// The entries that the low six bits of each index name.
ESCPIPE_WIDE_INLINE Bytes look_up(Bytes table, Bytes indexes) {
  return _mm512_maskz_permutexvar_epi8(every_lane, indexes, table);
}

/// The same for seven bits, and a table in two halves.
ESCPIPE_WIDE_INLINE Bytes look_up(Bytes lower, Bytes upper, Bytes indexes) {
  return _mm512_permutex2var_epi8(lower, indexes, upper);
}

/// The lanes that are in an `AsciiTable`, as `load_table` gives it. No byte above 7F is in one.
ESCPIPE_WIDE_INLINE Mask is_inside(Bytes bytes, Bytes table) {
  const Bytes row = look_up(splat_word(0x8040201008040201), _mm512_srli_epi16(bytes, 4));
  return _mm512_test_epi8_mask(_mm512_shuffle_epi8(table, bytes), row);
}

/// The value of each hex digit. Any other byte gives more than 7F.
ESCPIPE_WIDE_INLINE Bytes hex_values(Bytes bytes) {
  alignas(lanes) static constexpr auto values = tabulate<2 * lanes>(
      [](std::size_t byte) { return ascii::is_hex_digit(byte) ? ascii::digit_value(byte) : 0x80; });
  return look_up(load(values.data()), load(&values[lanes]), bytes) | (bytes & splat(0x80));
}

/// The lanes in `kept`, and after them junk.
ESCPIPE_WIDE_INLINE Bytes only(Bytes bytes, Mask kept) {
  // On Zen 4, the form that writes to memory is very slow, and the one that zeroes waits in vain.
  return _mm512_mask_compress_epi8(bytes, kept, bytes);
}

/// Writes the lanes in `kept`, and returns their end. Needs room for all.
ESCPIPE_WIDE_INLINE char* store_only(Bytes bytes, Mask kept, char* out) {
  store(only(bytes, kept), out);
  return out + std::popcount(kept);
}

}  // namespace escpipe::simd::wide
#endif
