#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "engine/simd/byte_finder.hpp"

namespace escpipe::records {

/// Finds the end of a JSON value in a text that grows.
class ValueScanner {
 public:
  /// Moves `at` to the end of the value and returns true, or else to the end of `text`. An element
  /// ends before the array's next `,` or `]`. Before `reach`, all of the value is still in `text`.
  bool scan(std::string_view text, std::size_t& at, bool is_element, std::size_t reach) {
    while (at < text.size()) {
      if (in_string_) {
        const std::size_t from = at;
        const bool meets_line_end = scan_string(text, at);
        string_size_ += at - from;
        if (meets_line_end && at < reach) read_past_stray_quote(text, at, is_element);
        if (!in_string_ && depth_ == 0 && !is_element) return true;
        continue;
      }
      const char c = text[at];
      if (depth_ == 0 && (is_element ? c == ',' || c == ']' : ends_word(c))) return true;
      ++at;
      if (c == '"') {
        in_string_ = true;
        string_size_ = 0;
      } else if (c == '[' || c == '{') {
        ++depth_;
      } else if (depth_ == 0) {
        in_word_ = true;
      } else if ((c == ']' || c == '}') && --depth_ == 0 && !is_element) {
        return true;
      }
    }
    return false;
  }

  bool is_open() const { return in_string_ || depth_ > 0; }

 private:
  static constexpr ByteSet cr_and_lf{"\r\n"};

  bool ends_word(char c) const { return in_word_ && ByteSet(" \t\r\n[{\"").contains(c); }

  /// A string cannot hold a line end, so it is over at one too. Returns whether `at` is left there.
  bool scan_string(std::string_view text, std::size_t& at) {
    static const simd::ByteFinder notable(cr_and_lf | ByteSet("\"\\"));
    if (std::exchange(escaped_, false) && !cr_and_lf.contains(text[at])) ++at;
    at += notable.find(text.substr(at));
    if (at == text.size()) return false;
    escaped_ = in_string_ = text[at] == '\\';
    if (cr_and_lf.contains(text[at])) return true;
    ++at;
    return false;
  }

  /// What was taken for a string has swallowed the brackets that end its line. Only its very last
  /// byte may end an element, so that no part of a text passes for a value of its own.
  void read_past_stray_quote(std::string_view text, std::size_t& at, bool is_element) {
    const std::size_t start = at - string_size_;
    at = text.find_last_not_of(" \t", at - 1) + 1;
    if (is_element && at > start && (text[at - 1] == ',' || text[at - 1] == ']')) --at;
    for (const char c : text.substr(start, at - start)) {
      if (c == '[' || c == '{') ++depth_;
      if ((c == ']' || c == '}') && depth_ > 0) --depth_;
    }
  }

  std::size_t depth_ = 0;
  bool in_string_ = false;
  /// How much of the string has been read.
  std::size_t string_size_ = 0;
  /// The next byte follows a backslash.
  bool escaped_ = false;
  /// In a number, a literal or junk.
  bool in_word_ = false;
};

}  // namespace escpipe::records
