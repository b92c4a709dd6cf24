#include "filters/page/markup_kernel.hpp"

#include <algorithm>

#include "engine/simd/targets.hpp"
#include "filters/html/reference_match.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/page/markup_kernel.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::html::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// For `Tokenizer::skim`. Reads up to a vector past `end`.
struct FindInVectors {
  template <class... Wanted>
  const char* operator()(const char* at, const char* end, Wanted... wanted) const {
    for (; at < end; at += lanes) {
      const Bytes bytes = load(at);
      const std::uint64_t found = (bits_of(bytes == splat(wanted)) | ...);
      if (found != 0) return std::min(at + std::countr_zero(found), end);
    }
    return end;
  }
};

/// Copies whole vectors, and returns the end of what was asked for.
HWY_INLINE char* copy_text(const char* from, const char* end, char* to) {
  const auto size = static_cast<std::size_t>(end - from);
  for (std::size_t i = 0; i < size; i += lanes) store(load(from + i), to + i);
  return to + size;
}

/// The tokenizer is never fed the overrun, which may be padding, nor the rest of a reference, which
/// cannot change its state.
HWY_FLATTEN Progress decode_markup(std::string_view in, char* const out, Readings& readings,
                                   ReferenceRules& rules) {
  const char* at = in.data();
  const char* const end = at + in.size();
  const char* uncopied = at;
  char* next = out;
  std::size_t escapes = 0;

  while (at < end) {
    const Tokenizer::Event event = readings.tokenizer().skim(at, end, FindInVectors{});
    if (event != Tokenizer::Event::none) {
      readings.handle(event);
      if (!readings.certain()) break;
      continue;
    }
    const Place place = at[-1] == '&' ? readings.place() : Place::verbatim;
    if (place == Place::verbatim) continue;

    rules.attribute = place == Place::attribute;
    const char* ampersand = at - 1;
    Match match = match_reference(ampersand, rules);
    if (match.decodes()) next = copy_text(uncopied, ampersand, next);
    // Japanese or Russian text can be one long run of references, all in the same place.
    while (match.decodes()) {
      next = match.text.store(next);
      ++escapes;
      uncopied = at = ampersand += match.length;
      if (at >= end || *at != '&') break;
      match = match_reference(ampersand, rules);
    }
    if (match.left_to_machine()) {
      // If the '&' has been fed, feeding it again will change nothing.
      at = ampersand;
      break;
    }
  }
  next = copy_text(uncopied, at, next);
  return {static_cast<std::size_t>(at - in.data()), static_cast<std::size_t>(next - out), escapes};
}

}  // namespace escpipe::html::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::html {

MarkupKernel choose_markup_kernel() { return ESCPIPE_CHOOSE_KERNEL(MarkupKernel, decode_markup); }

}  // namespace escpipe::html
#endif
