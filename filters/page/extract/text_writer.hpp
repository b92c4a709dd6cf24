#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include <escpipe/byte_set.hpp>

#include "filters/page/consumer.hpp"
#include "filters/page/parse/tokenizer.hpp"

namespace escpipe::page {

/// What the place where lines are written allows.
struct LineRules {
  /// A space is written for the white space in this, and references to the rest stay as they are.
  ByteSet keep;
  /// The last line has no line feed.
  bool one_value = false;

  char spelling_of(char space) const { return keep.contains(space) ? ' ' : space; }
  bool ends_last_line() const { return !one_value && !keep.contains('\n'); }
};

/// Lays text out. A gap is written only between two pieces of text, and not at the start of a line.
class TextWriter {
 public:
  explicit TextWriter(const LineRules& rules)
      : rules_(rules), separators_{' ', ' ', rules.spelling_of('\t'), rules.spelling_of('\n')} {}

  void part(Gap gap) { gap_ = std::max(gap_, gap); }

  /// White space collapses.
  void write(std::uint8_t byte) {
    if (is_space(byte)) return part(Gap::space);
    *begin_piece() = static_cast<char>(byte);
    end_piece(1);
  }

  void write_preformatted(std::uint8_t byte) {
    const char character = static_cast<char>(byte);
    *begin_piece() = is_space(byte) ? rules_.spelling_of(character) : character;
    end_piece(1);
    in_line_ = byte != '\n';
  }

  /// Where to write some text that does not end in a line feed. Then call `end_piece`.
  char* begin_piece() {
    char* const end = output_.end();
    *end = separators_[static_cast<std::size_t>(gap_)];
    output_.set_end(end + (in_line_ & (gap_ != Gap::none)));
    return output_.end();
  }
  void end_piece(std::size_t size) {
    output_.set_end(output_.end() + size);
    gap_ = Gap::none;
    in_line_ = true;
  }

  void finish() {
    if (in_line_ && rules_.ends_last_line()) output_.put('\n');
  }

  void reset() {
    output_.take();
    gap_ = Gap::none;
    in_line_ = false;
  }

  std::string_view take_output() { return output_.take(); }

 private:
  /// NUL can become U+FFFD, and the slice before can leave the start of a reference or tag.
  OutputBuffer output_{3 * max_slice + kernel_overrun};
  Gap gap_ = Gap::none;
  bool in_line_ = false;
  LineRules rules_;
  /// By `Gap`.
  std::array<char, 4> separators_;
};

}  // namespace escpipe::page
