// The vector vocabulary that all kernels share. Included once for each Highway target.
//
// Many cloud hosts turn off speculative store bypass, so that no load starts until the address of
// every store before it is known. Kernels therefore decide a stretch of input first and write it
// afterwards, wherever the place of a store depends on the data.
#if defined(ESCPIPE_SIMD_BYTES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESCPIPE_SIMD_BYTES_INL
#undef ESCPIPE_SIMD_BYTES_INL
#else
#define ESCPIPE_SIMD_BYTES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "engine/simd/ascii_table.hpp"
#include "engine/simd/splats.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using ByteTag = hn::CappedTag<std::uint8_t, 32>;
using Bytes = hn::Vec<ByteTag>;
using ByteMask = hn::Mask<ByteTag>;
inline constexpr ByteTag byte_tag;
inline constexpr std::size_t lanes = hn::MaxLanes(byte_tag);

HWY_INLINE Bytes load(const char* from) {
  return hn::LoadU(byte_tag, reinterpret_cast<const std::uint8_t*>(from));
}
HWY_INLINE void store(Bytes bytes, char* to) {
  hn::StoreU(bytes, byte_tag, reinterpret_cast<std::uint8_t*>(to));
}
HWY_INLINE Bytes splat(std::uint8_t byte) { return hn::Load(byte_tag, splats[byte].bytes.data()); }

/// Loads a table of 16 entries into each 16-byte half of a vector, for shuffles to index by nibble.
HWY_INLINE Bytes load_table(const void* entries) {
  return hn::LoadDup128(byte_tag, static_cast<const std::uint8_t*>(entries));
}

template <class Vector>
HWY_INLINE Vector low_nibbles(Vector bytes) {
  return bytes & hn::Load(hn::DFromV<Vector>(), splats[0x0F].bytes.data());
}

template <class Vector>
HWY_INLINE Vector high_nibbles(Vector bytes) {
  const hn::DFromV<Vector> tag;
  const hn::Repartition<std::uint16_t, decltype(tag)> pairs;
  return low_nibbles(hn::BitCast(tag, hn::ShiftRight<4>(hn::BitCast(pairs, bytes))));
}

/// Bit i is lane i.
HWY_INLINE std::uint64_t bits_of(ByteMask mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(byte_tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

HWY_INLINE ByteMask is_non_ascii(Bytes bytes) {
  const hn::RebindToSigned<ByteTag> signed_tag;
  return hn::RebindMask(byte_tag, hn::BitCast(signed_tag, bytes) < hn::Zero(signed_tag));
}

/// The lanes from `first` to `last`, both included.
HWY_INLINE ByteMask is_between(Bytes bytes, std::uint8_t first, std::uint8_t last) {
  return hn::SaturatedSub(bytes - splat(first), splat(last - first)) == hn::Zero(byte_tag);
}

/// The lanes that are not in an `AsciiTable`. No byte above 7F is in one.
template <class Vector>
HWY_INLINE auto is_outside(Vector bytes, Vector table) {
  alignas(16) static constexpr std::array<std::uint8_t, 16> row_bits{1, 2, 4, 8, 16, 32, 64, 128};
  const hn::DFromV<Vector> tag;
  const Vector row =
      hn::TableLookupBytes(hn::LoadDup128(tag, row_bits.data()), high_nibbles(bytes));
  // x86's shuffle ignores bits 4 to 6 of an index; other processors give zero if one is set.
  const Vector column = HWY_ARCH_X86 ? bytes : low_nibbles(bytes);
  return (hn::TableLookupBytesOr0(table, column) & row) == hn::Zero(tag);
}

/// Bit i is whether `test` holds for `from[i]`, for `Size` bytes.
template <std::size_t Size, class Test>
HWY_INLINE std::uint64_t bits_where(const char* from, const Test& test) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < Size; i += lanes) bits |= bits_of(test(load(from + i))) << i;
  return bits;
}

template <std::size_t Size, class Test>
HWY_INLINE bool none_where(const char* from, const Test& test) {
  ByteMask any = test(load(from));
  for (std::size_t i = lanes; i < Size; i += lanes) any = hn::Or(any, test(load(from + i)));
  return hn::AllFalse(byte_tag, any);
}

template <std::size_t Size>
HWY_INLINE void copy(const char* from, char* to) {
  for (std::size_t i = 0; i < Size; i += lanes) store(load(from + i), to + i);
}

/// For a kernel that lists a block before it writes it: without this, memory is idle by turns.
HWY_INLINE void prefetch_ahead(const char* from, char* to) {
  const auto ahead = [](const char* at, std::uintptr_t distance) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the buffer, which is harmless.
    return reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(at) + distance);
  };
  __builtin_prefetch(ahead(from, 4096));
  __builtin_prefetch(ahead(to, 1024), 1);
}

/// The index of the lowest set bit; junk if there is none. g++ would branch on that.
HWY_INLINE std::size_t lowest_bit(std::uint64_t bits) {
#if HWY_TARGET == HWY_AVX2 && HWY_ARCH_X86_64
  return _tzcnt_u64(bits);
#else
  return std::countr_zero(bits | std::uint64_t{1} << 63);
#endif
}

/// Appends `base` plus the index of each set bit, and may write up to 6 entries of junk after them.
/// A loop over such a list mispredicts far less than one over the bits of each vector.
HWY_INLINE std::uint16_t* list_bits(std::uint64_t bits, std::size_t base, std::uint16_t* list) {
  std::uint16_t* const end = list + std::popcount(bits);
  do {
    for (int i = 0; i < 6; ++i, bits &= bits - 1) *list++ = base + lowest_bit(bits);
  } while (list < end);
  return end;
}

}  // namespace escpipe::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
