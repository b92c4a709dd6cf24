#include "filters/url/percent_encode_kernel.hpp"

#include "engine/simd/targets.hpp"
#include "engine/simd/wide.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/url/percent_encode_kernel.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::url::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// For each choice of bytes to escape among eight, the shuffle that spreads their eight pairs (the
/// two digits, or the byte and junk) over up to 24 bytes. An index of 80 + '%' shuffles in a zero,
/// and then gives the '%' itself.
alignas(32) constexpr auto spreading_shuffles = [] {
  std::array<std::array<std::uint8_t, 32>, 256> shuffles{};
  for (unsigned escaped = 0; escaped < 256; ++escaped) {
    for (std::uint8_t from = 0, to = 0; from < 8; ++from) {
      const bool is_escaped = (escaped >> from & 1) != 0;
      if (is_escaped) shuffles[escaped][to++] = 0x80 + '%';
      shuffles[escaped][to++] = 2 * from;
      if (is_escaped) shuffles[escaped][to++] = 2 * from + 1;
    }
  }
  return shuffles;
}();

HWY_INLINE char* store_spread(const std::uint8_t* pairs, std::uint8_t escaped, char* out) {
  for (std::size_t i = 0; i < 24; i += lanes) {
    const Bytes shuffle = hn::Load(byte_tag, &spreading_shuffles[escaped][i]);
    const Bytes percents = hn::SaturatedSub(shuffle, splat(0x80));
    store(hn::TableLookupBytesOr0(load_table(pairs), shuffle) | percents, out + i);
  }
  return out + 8 + 2 * std::popcount(escaped);
}

/// Has no branch on the data.
Progress encode(const PercentEncodeTables& tables, std::string_view in, char* const out) {
  const Bytes literal = load_table(tables.literal.entries.data());
  const Bytes digits = load_table(tables.hex_digits);
  const Bytes space = splat(tables.space);

  std::size_t consumed = 0;
  char* to = out;
  for (; consumed < in.size(); consumed += lanes) {
    const Bytes bytes = load(in.data() + consumed);
    const ByteMask escaped = is_outside(bytes, literal);
    const Bytes first = hn::IfThenElse(escaped, hn::TableLookupBytes(digits, high_nibbles(bytes)),
                                       hn::IfThenElse(bytes == splat(' '), space, bytes));
    const Bytes second = hn::TableLookupBytes(digits, low_nibbles(bytes));

    // Interleaving works within each 16 bytes, so the groups of eight alternate between the two.
    alignas(32) std::array<std::array<std::uint8_t, lanes>, 2> pairs;
    hn::Store(hn::InterleaveLower(byte_tag, first, second), byte_tag, pairs[0].data());
    hn::Store(hn::InterleaveUpper(byte_tag, first, second), byte_tag, pairs[1].data());
    const std::uint64_t bits = bits_of(escaped);
    for (std::size_t group = 0; group < lanes / 8; ++group) {
      to = store_spread(&pairs[group % 2][group / 2 * 16], bits >> (8 * group), to);
    }
  }
  const auto produced = static_cast<std::size_t>(to - out);
  return {consumed, produced, (produced - consumed) / 2};
}

}  // namespace escpipe::url::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE && ESCPIPE_HAS_WIDE
namespace escpipe::url::wide {

using namespace simd::wide;

/// Spreads each byte over three lanes, and then drops the digits of those that are literal.
ESCPIPE_WIDE Progress encode(const PercentEncodeTables& tables, std::string_view in,
                             char* const out) {
  alignas(lanes) static constexpr auto sources =
      tabulate<3 * lanes>([](std::size_t i) { return i / 3 + (i % 3 == 1 ? lanes : 0); });
  // For each of the three vectors that are written, the lanes that begin a byte's three.
  constexpr std::array<Mask, 3> thirds{0x9249249249249249, 0x4924924924924924, 0x2492492492492492};
  const Bytes literal = load_table(tables.literal.entries.data());
  const Bytes digits = load_table(tables.hex_digits);
  const Bytes space = splat(tables.space);

  std::size_t consumed = 0;
  char* to = out;
  for (; consumed < in.size(); consumed += lanes) {
    const Bytes bytes = load(in.data() + consumed);
    const Mask escaped = ~is_inside(bytes, literal);
    const Bytes first = select(escaped, splat('%'), select(equal(bytes, ' '), space, bytes));
    const Bytes high = _mm512_maskz_permutexvar_epi8(escaped, _mm512_srli_epi16(bytes, 4), digits);
    const Bytes low = _mm512_maskz_permutexvar_epi8(escaped, bytes, digits);
    for (std::size_t part = 0; part < 3; ++part) {
      const Bytes source = load(&sources[part * lanes]);
      const Bytes spread = _mm512_mask_permutexvar_epi8(look_up(first, high, source),
                                                        thirds[(part + 1) % 3], source, low);
      to = store_only(spread, is_non_zero(spread) | thirds[part], to);
    }
  }
  const auto produced = static_cast<std::size_t>(to - out);
  return {consumed, produced, (produced - consumed) / 2};
}

}  // namespace escpipe::url::wide
#endif

#if HWY_ONCE
namespace escpipe::url {

PercentEncodeKernel choose_percent_encode_kernel() {
  return ESCPIPE_WIDE_OR(wide::encode, ESCPIPE_CHOOSE_KERNEL(PercentEncodeKernel, encode));
}

}  // namespace escpipe::url
#endif
