// Character references for kernels, which have the whole of one in view. ReferenceMachine is the
// definition; this gives the same answer or leaves the reference to it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "filters/charset/short_text.hpp"
#include "filters/html/entities.hpp"
#include "filters/html/reference_rules.hpp"

namespace escpipe::html {

/// The `length` bytes from the '&' on become `text`. What is to be copied matches as "&" alone.
struct Match {
  ShortText text;
  std::size_t length = 0;

  bool left_to_machine() const { return length == 0; }
  bool decodes() const { return length > 1; }
};

/// How many bytes are read, from the '&' on.
inline constexpr std::size_t match_lookahead = longest_name + 2;

Match match_reference(const char* ampersand, const ReferenceRules& rules);

/// How many of the last bytes could be a reference that more input continues.
std::size_t unfinished_reference(std::string_view bytes);

}  // namespace escpipe::html
