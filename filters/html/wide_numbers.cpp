#include "filters/html/wide_numbers.hpp"

#include <algorithm>

#include "engine/simd/wide.hpp"

#if ESCPIPE_HAS_WIDE
namespace escpipe::html::wide {
namespace {

using namespace simd::wide;

/// Each word of a vector holds one reference.
struct Numbers {
  Bytes utf8;
  /// How many, from the first, are well-formed, take three bytes and are no parse error.
  std::size_t plain;
};

ESCPIPE_WIDE_INLINE Numbers read_numbers(Bytes references) {
  const __mmask8 is_hex =
      _mm512_cmpeq_epi64_mask(references & splat_word(0xFF0000), splat_word('x' << 16));
  const auto by_base = [is_hex](std::uint64_t hex, std::uint64_t decimal) ESCPIPE_WIDE {
    return _mm512_mask_mov_epi64(splat_word(decimal), is_hex, splat_word(hex));
  };
  const Bytes digits = hex_values(references);
  const Bytes excess = _mm512_subs_epu8(digits, by_base(0xFF0F0F0F0FFFFFFF, 0xFF0909090909FFFF));

  // The digits are joined in twos, then fours, then all.
  const Bytes twos = _mm512_maddubs_epi16(digits, by_base(0x0001011001000000, 0x0001010A010A0000));
  const Bytes fours = _mm512_madd_epi16(twos, by_base(0x0001001010000000, 0x0001000A03E80000));
  const Bytes numbers = (fours + (fours >> 32)) & splat_word(0xFFFFFFFF);

  const auto within = [&](std::uint64_t first, std::uint64_t last) ESCPIPE_WIDE {
    return _mm512_cmple_epu64_mask(numbers - splat_word(first), splat_word(last - first));
  };
  const unsigned plain =
      (within(0x0800, 0xD7FF) | within(0xFE00, 0xFFFD)) & _mm512_testn_epi64_mask(excess, excess);
  const Bytes sixes = _mm512_maskz_multishift_epi64_epi8(every_lane, splat_word(0x00060C), numbers);
  return {(sixes & splat_word(0x3F3F0F)) | splat_word(0x8080E0),
          static_cast<std::size_t>(std::countr_one(plain))};
}

ESCPIPE_WIDE Progress decode_numbers(std::string_view in, char* const out) {
  constexpr std::size_t reference_size = 8;
  Progress done;
  char* to = out;
  while (done.consumed < in.size()) {
    const Bytes bytes = load(in.data() + done.consumed);
    const Mask ampersands = equal(bytes, '&');
    const Mask starts = ampersands & equal(bytes, '#') >> 1 & equal(bytes, ';') >> 7;
    Mask spans = starts | starts << 1;
    spans |= spans << 2;
    spans |= spans << 4;

    // Of two that overlap, the first is not well-formed.
    const Numbers numbers = read_numbers(only(bytes, spans));
    std::size_t size = std::countr_zero(ampersands & ~starts);
    const bool all_plain = numbers.plain >= static_cast<std::size_t>(std::popcount(starts));
    if (!all_plain) [[unlikely]] {
      const Mask first_other = _pdep_u64(Mask{1} << numbers.plain, starts);
      size = std::min<std::size_t>(size, std::countr_zero(first_other));
    }
    const Mask taken = first_lanes(size);
    const Mask kept = ~spans | starts | starts << 1 | starts << 2;
    to = store_only(_mm512_mask_expand_epi8(bytes, spans, numbers.utf8), kept & taken, to);
    done.consumed += size;
    done.escapes += std::popcount(starts & taken);
    if (!all_plain || size <= lanes - reference_size) break;
  }
  done.produced = to - out;
  return done;
}

}  // namespace
}  // namespace escpipe::html::wide
#endif

namespace escpipe::html {

WideNumbers choose_wide_numbers() { return ESCPIPE_WIDE_OR(wide::decode_numbers, nullptr); }

}  // namespace escpipe::html
