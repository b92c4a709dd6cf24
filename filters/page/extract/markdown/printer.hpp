#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "filters/page/extract/markdown/draft.hpp"
#include "filters/page/extract/markdown/inlines.hpp"
#include "filters/page/extract/markdown/margin.hpp"
#include "filters/page/output_buffer.hpp"
#include "filters/page/parse/sink.hpp"

namespace escpipe::page::markdown {

/// Turns drafts into Markdown. Margins and empty cells can make that far larger than the draft, so
/// it stops when it has enough, and goes on when that has been taken.
class Printer {
 public:
  /// Leaves `draft` empty.
  void print(Draft& draft);
  /// Writes more of what had to wait.
  void go_on();

  bool has_work() const { return !waiting_.empty(); }
  bool has_printed() const { return margin_.last_leaf() != Leaf::none; }
  OutputBuffer& output() { return out_; }
  const OutputBuffer& output() const { return out_; }
  void reset();

 private:
  bool advance(const Draft& draft);
  void print_step(const Draft& draft, const Step& step);
  void print_heading(const Draft& draft, const Step& heading);
  void print_rule();
  void begin_paragraph(const Draft& draft, const Step& paragraph);
  void print_paragraph_line(const Step& paragraph);
  void join_to_last_stretch(std::string_view text);
  std::string_view take_line();
  void put_escaping(std::string_view text, std::optional<std::size_t> at);

  void begin_code(const Draft& draft, const Step& code);
  void print_code_line(const Draft& draft, const Step& code);
  void open_fence(std::string_view language);
  void close_fence();

  void begin_cell(const Draft& draft, const Step& cell);
  void print_in_cell(const Draft& draft, const Step& paragraph);
  void end_cells_before(std::size_t column);
  void end_row(const Draft& draft);

  OutputBuffer out_{4 * Sink::high_water};
  Margin margin_;
  InlineWriter inlines_;

  std::deque<Draft> waiting_;
  std::size_t next_step_ = 0;
  /// What is left of the step before that.
  std::string_view lines_;
  bool at_line_start_ = false;
  /// The last stretch of a paragraph or heading ended with a code span.
  bool after_backtick_ = false;
  std::string fence_;

  enum class Row : std::uint8_t { none, head, body };
  Row row_ = Row::none;
  /// Of the cell that is being written.
  std::size_t column_ = 0;
  bool cell_has_text_ = false;
};

}  // namespace escpipe::page::markdown
