#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "filters/page/extract/markdown/draft.hpp"
#include "filters/page/output_buffer.hpp"

namespace escpipe::page::markdown {

enum class Leaf : std::uint8_t { none, paragraph, heading, code, rule, table };

/// Writes what stands between blocks and before their lines, for the quotes and lists around them.
/// A container or an item that gets no block leaves no trace.
class Margin {
 public:
  /// CommonMark's, of nine digits.
  static constexpr std::uint32_t highest_number = 999'999'999;

  void open(Container container, std::uint32_t start);
  /// In the innermost container, which is a list. An item lasts until the next.
  void begin_item();
  void close();

  /// Ends the last line, and begins the first of a block.
  void begin_block(Leaf leaf, OutputBuffer& out);
  /// The same for another line of that block.
  void begin_line(OutputBuffer& out) const {
    out.put('\n');
    if (!indentation_.empty()) out.put(indentation_);
  }
  void begin_empty_line(OutputBuffer& out) const;

  Leaf last_leaf() const { return last_leaf_; }
  void reset();

 private:
  struct Level {
    Container container = Container::quote;
    /// Of the next item.
    std::uint32_t number = 1;
    /// Its marker is to be written before the next block.
    bool is_due = false;
    bool is_written = false;
    /// Its present item has an empty line.
    bool is_loose = false;
    /// How much of the indentation is that of the levels around it.
    std::size_t column = 0;
  };

  void part_from_last_block(const Level* first_due, Leaf leaf, OutputBuffer& out);
  bool may_follow_closely(const Level* first_due, Leaf leaf) const;
  void write_marker(Level& level, OutputBuffer& out);

  std::vector<Level> levels_;
  std::string indentation_;
  Leaf last_leaf_ = Leaf::none;
  /// The outermost container of the last block that has closed.
  std::optional<Container> closed_;
};

}  // namespace escpipe::page::markdown
