#include "filters/url/percent_decode_kernel.hpp"

#include "engine/core/ascii.hpp"
#include "engine/simd/targets.hpp"
#include "engine/simd/wide.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/url/percent_decode_kernel.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/escapes-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::url::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

constexpr std::size_t stride = word_bits;

/// Valid escapes cannot overlap, so every lane is decided at once from the two bytes after it.
template <bool Careful>
HWY_INLINE Progress decode(const PercentDecodeKernel& kernel, std::string_view in,
                           char* const out) {
  const PercentDecodeKernel::Settings& settings = kernel.settings();
  const Bytes kept = load_table(kernel.kept().entries.data());
  const Bytes kept_high_bit = splat(settings.keep.contains(0x80) ? 0x80 : 0);
  const Bytes stopping_high_bit = splat(settings.stop_at_non_ascii ? 0x80 : 0);
  const std::uint64_t stopping_strays = settings.stop_at_stray ? ~std::uint64_t{0} : 0;
  const Bytes percent = splat('%');
  const Bytes plus = splat(settings.plus ? '+' : '%');
  const Bytes plus_to_space = splat(settings.plus ? '+' ^ ' ' : 0);

  const auto needs_work = [&](Bytes bytes) HWY_ATTR {
    const ByteMask escapes = hn::Or(bytes == percent, bytes == plus);
    return Careful ? hn::Or(escapes, is_non_ascii(bytes & stopping_high_bit)) : escapes;
  };

  const char* from = in.data();
  const char* const end = from + in.size();
  char* to = out;
  std::uint64_t carried = 0;  // the digits of an escape that began in the last stride
  for (; from < end; from += stride) {
    if (carried == 0 && none_where<stride>(from, needs_work)) {
      copy<stride>(from, to);
      to += stride;
      continue;
    }

    alignas(32) std::array<char, stride> decoded;
    std::uint64_t escapes = 0;
    std::uint64_t stops = 0;
    for (std::size_t i = 0; i < stride; i += lanes) {
      const Bytes bytes = load(from + i);
      const Bytes high = hex_values(load(from + i + 1));
      const Bytes low = hex_values(load(from + i + 2));
      const Bytes value = shifted<4>(high) | low;
      ByteMask decodes = hn::And(bytes == percent, is_between(high | low, 0, 15));
      if constexpr (Careful) {
        stops |= bits_of(hn::AndNot(decodes, bytes == percent)) & stopping_strays;
        stops |= bits_of(is_non_ascii(bytes & stopping_high_bit));
        decodes = hn::And(decodes, is_outside(value, kept));
        decodes = hn::AndNot(is_non_ascii(value & kept_high_bit), decodes);
      }
      const Bytes literal = bytes ^ hn::IfThenElseZero(bytes == plus, plus_to_space);
      store(hn::IfThenElse(decodes, value, literal), &decoded[i]);
      escapes |= bits_of(decodes) << i;
    }
    if (stops != 0) break;
    to = store_only(decoded, ~(carried | escapes << 1 | escapes << 2), to);
    carried = (escapes >> 63) | (escapes >> 62);
  }
  const auto consumed = static_cast<std::size_t>(from - in.data() + std::popcount(carried));
  const auto produced = static_cast<std::size_t>(to - out);
  return {consumed, produced, (consumed - produced) / 2};
}

Progress decode_all(const PercentDecodeKernel& kernel, std::string_view in, char* out) {
  return decode<false>(kernel, in, out);
}

Progress decode_some(const PercentDecodeKernel& kernel, std::string_view in, char* out) {
  return decode<true>(kernel, in, out);
}

}  // namespace escpipe::url::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE && ESCPIPE_HAS_WIDE
namespace escpipe::url::wide {

using namespace simd::wide;

template <bool Careful>
ESCPIPE_WIDE Progress decode(const PercentDecodeKernel& kernel, std::string_view in,
                             char* const out) {
  const PercentDecodeKernel::Settings settings = kernel.settings();
  const Bytes kept = load_table(kernel.kept().entries.data());
  const Bytes kept_high_bit = splat(settings.keep.contains(0x80) ? 0x80 : 0);
  const Bytes plus = splat(settings.plus ? '+' : ' ');

  std::size_t at = 0;
  char* to = out;
  Mask carried = 0;
  for (; at < in.size(); at += lanes) {
    const char* const from = in.data() + at;
    const Bytes bytes = load(from);
    if (Careful && settings.stop_at_non_ascii && is_non_ascii(bytes) != 0) break;
    const Bytes literal = select(_mm512_cmpeq_epi8_mask(bytes, plus), splat(' '), bytes);
    const Mask percents = equal(bytes, '%');
    if ((percents | carried) == 0) {
      store(literal, to);
      to += lanes;
      continue;
    }

    const Bytes high = hex_values(load(from + 1));
    const Bytes low = hex_values(load(from + 2));
    const Bytes value = (_mm512_slli_epi16(high, 4) & splat(0xF0)) | low;
    Mask escapes = percents & ~is_non_ascii(high | low);
    if constexpr (Careful) {
      if (settings.stop_at_stray && escapes != percents) break;
      escapes &= ~(is_inside(value, kept) | is_non_ascii(value & kept_high_bit));
    }
    to = store_only(select(escapes, value, literal), ~(carried | escapes << 1 | escapes << 2), to);
    carried = (escapes >> 63) | (escapes >> 62);
  }
  const std::size_t consumed = at + std::popcount(carried);
  const auto produced = static_cast<std::size_t>(to - out);
  return {consumed, produced, (consumed - produced) / 2};
}

}  // namespace escpipe::url::wide
#endif

#if HWY_ONCE
namespace escpipe::url {

PercentDecodeKernel::PercentDecodeKernel(const Settings& settings)
    : settings_(settings), kept_(settings.keep) {
  const bool all = settings.keep.empty() && !settings.stop_at_stray && !settings.stop_at_non_ascii;
  run_ = all ? ESCPIPE_WIDE_OR(&wide::decode<false>, ESCPIPE_CHOOSE_KERNEL(Run, decode_all))
             : ESCPIPE_WIDE_OR(&wide::decode<true>, ESCPIPE_CHOOSE_KERNEL(Run, decode_some));
}

void PercentDecodeKernel::rewind(Progress& progress, const char* in, std::size_t count) const {
  const auto is_decoded = [this](const char* escape) {
    return escape[0] == '%' && ascii::is_hex_digit(escape[1]) && ascii::is_hex_digit(escape[2]) &&
           !settings_.keep.contains(ascii::digit_value(escape[1]) * 16 +
                                    ascii::digit_value(escape[2]));
  };
  for (; count > 0; --count, --progress.produced) {
    const bool escaped = progress.consumed >= 3 && is_decoded(in + progress.consumed - 3);
    progress.consumed -= escaped ? 3 : 1;
    progress.escapes -= escaped ? 1 : 0;
  }
}

}  // namespace escpipe::url
#endif
