// What has been read of a page and cannot be written yet: a block, or a table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "filters/page/output_buffer.hpp"

namespace escpipe::page::markdown {

/// Of two that cover the same text, the earlier in this list is written outside.
enum class Mark : std::uint8_t { link, struck, strong, emphasis, superscript, subscript, code };
inline constexpr std::size_t mark_count = 7;

/// A set of marks.
using Marks = std::uint8_t;
constexpr Marks bit(Mark mark) { return static_cast<Marks>(1U << static_cast<unsigned>(mark)); }

struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  static Range of(std::size_t begin, std::size_t end) {
    return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  }
  bool empty() const { return begin == end; }
  std::size_t size() const { return end - begin; }
  std::string_view in(const OutputBuffer& bytes) const {
    return {bytes.view().data() + begin, size()};
  }

  friend bool operator==(const Range&, const Range&) = default;
};

/// Text of one style, or an image. What lies between spans is white space.
struct Span {
  Range text;
  Marks marks = 0;
  // These are in `Draft::markup`. Two links to one place have a range each.
  Range destination;
  Range image;
};

enum class Container : std::uint8_t {
  quote,
  bullet_list,
  numbered_list,
  /// The list that an `li` outside any other makes for itself.
  implied_list,
};

struct Step {
  enum class Type : std::uint8_t { paragraph, heading, code, rule, open, item, close, cell };

  Type type = Type::paragraph;
  /// For `open`.
  Container container = Container::quote;
  /// It is a cell, or in one.
  bool in_cell = false;
  bool starts_row = false;
  /// It goes on from the last draft's block, or the table does.
  bool continues = false;
  /// The next draft goes on from it.
  bool is_cut = false;
  /// A heading's level, a list's start, or a cell's column.
  std::uint32_t number = 0;
  /// A line feed in it is a line break.
  Range text;
  Range spans;
  /// Of code, in `Draft::markup`.
  Range language;
};

struct Draft {
  /// A block or table of more than this weight is written a stretch at a time.
  static constexpr std::size_t stretch = std::size_t{2} * 1024 * 1024;
  /// How much more is read in search of a good place for the cut.
  static constexpr std::size_t overrun = std::size_t{64} * 1024;

  /// About the bytes that it holds, and the same on every machine.
  std::size_t weight() const {
    return text.size() + markup.size() + 32 * (spans.size() + steps.size());
  }

  void clear() {
    text.take();
    markup.take();
    spans.clear();
    steps.clear();
    columns = 0;
  }

  OutputBuffer text{1024};
  /// What is Markdown already.
  OutputBuffer markup{1024};
  std::vector<Span> spans;
  std::vector<Step> steps;
  /// Zero unless its cells are to be written as a table.
  std::size_t columns = 0;
};

}  // namespace escpipe::page::markdown
