#include "engine/simd/utf8_validator.hpp"

#include "engine/core/utf8.hpp"
#include "engine/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/simd/utf8_validator.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::simd::HWY_NAMESPACE {

/// Leads that are never valid, or not with the byte that follows.
HWY_INLINE ByteMask is_bad_lead(Bytes lead, Bytes next) {
  const ByteMask below_a0 = is_between(next, 0x80, 0x9F);
  const ByteMask below_90 = is_between(next, 0x80, 0x8F);
  const ByteMask never = hn::Or(is_between(lead, 0xC0, 0xC1), is_between(lead, 0xF5, 0xFF));
  const ByteMask overlong =
      hn::Or(hn::And(lead == splat(0xE0), below_a0), hn::And(lead == splat(0xF0), below_90));
  const ByteMask surrogate = hn::AndNot(below_a0, lead == splat(0xED));
  const ByteMask too_large = hn::AndNot(below_90, lead == splat(0xF4));
  return hn::Or(hn::Or(never, overlong), hn::Or(surrogate, too_large));
}

/// Stops at the start of a character, within a vector of the first fault or of the end.
std::size_t skip_valid_utf8(std::string_view text) {
  std::size_t at = 0;
  std::uint64_t owed = 0;  // the continuation bytes that the last vector expects of this one
  for (; at + lanes < text.size(); at += lanes) {
    const Bytes bytes = load(text.data() + at);
    const std::uint64_t high = bits_of(is_non_ascii(bytes));
    if ((high | owed) == 0) continue;

    const std::uint64_t two_or_more = bits_of(is_between(bytes, 0xC0, 0xFF));
    const std::uint64_t three_or_more = bits_of(is_between(bytes, 0xE0, 0xFF));
    const std::uint64_t four = bits_of(is_between(bytes, 0xF0, 0xFF));
    const std::uint64_t expected = owed | two_or_more << 1 | three_or_more << 2 | four << 3;
    const std::uint64_t misplaced = (expected ^ (high & ~two_or_more)) << (64 - lanes);
    if (misplaced | bits_of(is_bad_lead(bytes, load(text.data() + at + 1)))) break;
    owed = expected >> lanes;
  }
  if (owed == 0) return at;
  do --at;
  while (static_cast<std::uint8_t>(text[at]) < 0xC0);
  return at;
}

}  // namespace escpipe::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::simd {

Utf8Validator::Utf8Validator() : kernel_(ESCPIPE_CHOOSE_KERNEL(Kernel, skip_valid_utf8)) {}

std::size_t Utf8Validator::valid_prefix(std::string_view bytes) const {
  std::size_t at = kernel_ ? kernel_(bytes) : 0;
  while (at < bytes.size()) {
    const Character character = read_utf8(bytes.substr(at), false);
    if (character.kind != Character::valid) break;
    at += character.length;
  }
  return at;
}

}  // namespace escpipe::simd
#endif
