#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <escpipe/byte_set.hpp>

#include "engine/core/ascii.hpp"
#include "filters/html/reference_rules.hpp"
#include "filters/page/parse/tokenizer.hpp"

namespace escpipe::page {

/// What the place where lines are written allows.
struct LineRules {
  /// A space is written for the white space in this, and references to the rest stay as they are.
  ByteSet keep;
  /// The last line has no line feed.
  bool one_value = false;
  /// References to U+FFFE and U+FFFF stay too.
  bool keep_noncharacters = false;

  char spelling_of(char space) const { return keep.contains(space) ? ' ' : space; }
  bool ends_last_line() const { return !one_value && !keep.contains('\n'); }
  html::ReferenceRules references() const {
    return {.keep = keep - ascii::non_ascii - ByteSet(" \t\n\f\r"),
            .keep_noncharacters = keep_noncharacters};
  }
};

/// Appends a piece of text, with its white space collapsed and none at the ends of the line.
inline void append_on_one_line(std::string& line, std::string_view text, bool& owes_space) {
  for (const char byte : text) {
    const bool is_blank = is_space(byte);
    if (std::exchange(owes_space, is_blank) && !is_blank && !line.empty()) line += ' ';
    if (!is_blank) line += byte;
  }
}

}  // namespace escpipe::page
