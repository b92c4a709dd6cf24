#include "filters/url/invisible.hpp"

#include "engine/simd/targets.hpp"
#include "filters/charset/utf8.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/url/invisible.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::url::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// The lanes that may begin an invisible character: few enough to look at one by one.
HWY_INLINE ByteMask suspects_at(const char* text) {
  const Bytes first = load(text);
  const Bytes second = load(text + 1);
  const auto begins = [&](std::uint8_t lead, std::uint8_t lowest, std::uint8_t highest) HWY_ATTR {
    return hn::And(first == splat(lead), is_between(second, lowest, highest));
  };
  const ByteMask two_bytes = hn::Or(begins(0xC2, 0x80, 0xA0), begins(0xD8, 0x9C, 0x9C));
  const ByteMask punctuation = hn::Or(begins(0xE1, 0x9A, 0xA0), begins(0xE2, 0x80, 0x81));
  const ByteMask wide_space = hn::And(begins(0xE3, 0x80, 0x80), load(text + 2) == splat(0x80));
  return hn::Or(hn::Or(two_bytes, punctuation), hn::Or(wide_space, begins(0xEF, 0xBB, 0xBB)));
}

std::size_t find_invisible(std::string_view text) {
  for (std::size_t base = 0; base < text.size(); base += lanes) {
    for (std::uint64_t bits = bits_of(suspects_at(&text[base])); bits != 0; bits &= bits - 1) {
      const std::size_t at = base + std::countr_zero(bits);
      if (at >= text.size()) break;
      if (is_invisible(charset::read_utf8(text.substr(at), true).code_point)) return at;
    }
  }
  return text.size();
}

}  // namespace escpipe::url::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::url {

InvisibleFinder choose_invisible_finder() {
  return ESCPIPE_CHOOSE_KERNEL(InvisibleFinder, find_invisible);
}

}  // namespace escpipe::url
#endif
