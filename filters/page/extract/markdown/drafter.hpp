#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "filters/page/extract/markdown/draft.hpp"
#include "filters/page/extract/markdown/grid.hpp"
#include "filters/page/extract/markdown/printer.hpp"

namespace escpipe::page::markdown {

/// Collects text into blocks and blocks into drafts, and hands each to the printer as soon as
/// nothing that follows can change it. Where it cuts does not depend on the pieces that text
/// comes in.
class Drafter {
 public:
  explicit Drafter(Printer& printer) : printer_(printer) {}

  /// `words` may be read past their end, as a sink's may.
  void add_words(std::string_view words) {
    if (draft_.weight() + words.size() + most_for_a_span >= Draft::stretch) [[unlikely]] {
      return add_carefully(words);
    }
    if (restyled_) begin_span();
    draft_.text.put_padded(words);
  }
  void add_space() {
    if (!has_text() || ends_with_gap()) return;
    if (restyled_) begin_span();
    draft_.text.put(' ');
  }
  void add_break();
  void add_image(std::string_view alt, std::string_view url);

  /// Marks may be nested in themselves.
  void begin_mark(Mark mark);
  void end_mark(Mark mark);
  void begin_link(std::string_view url);
  void end_link();

  bool has_text() const { return draft_.text.size() > block_start_; }
  /// Makes a heading of the next block, or with zero, a paragraph.
  void set_heading(std::uint32_t level) { heading_ = level; }
  bool in_heading() const { return heading_ > 0; }
  void end_block() {
    if (has_text()) end_text(false);
  }

  // Between blocks.
  void add_step(Step step);
  void add_code(std::string_view code);
  void set_language(std::string_view language) { language_ = language; }
  void end_code();

  /// Null unless a table is open that may hold data. There is one at most.
  Grid* grid() { return grid_ ? &*grid_ : nullptr; }
  void begin_table();
  void begin_row();
  void set_in_cell(bool in_cell) { in_cell_ = in_cell && grid_; }
  bool in_cell() const { return in_cell_; }
  void end_table();
  /// The table is for layout: what it holds is ordinary blocks.
  void give_up_table();

  void reset();

 private:
  /// More than the weight that beginning a span can add.
  static constexpr std::size_t most_for_a_span = std::size_t{16} * 1024;

  bool ends_with_gap() const {
    return draft_.text.end()[-1] == ' ' || draft_.text.end()[-1] == '\n';
  }
  void add_carefully(std::string_view words);
  void make_room_before(char byte);
  void begin_span();
  void end_span();
  void end_text(bool is_cut);
  void end_code_stretch(bool is_cut);
  void release();

  Printer& printer_;
  Draft draft_;
  std::optional<Grid> grid_;
  bool in_cell_ = false;

  // The block that is being read.
  std::size_t block_start_ = 0;
  std::size_t first_span_ = 0;
  std::uint32_t heading_ = 0;
  bool continues_ = false;
  std::string language_;

  /// The last of the block, which is not in the draft yet.
  std::optional<Span> span_;
  /// The next text may need another span.
  bool restyled_ = true;
  Marks marks_ = 0;
  std::array<std::uint32_t, mark_count> depths_{};
  std::string url_;
  /// Empty until the link has text in this draft.
  Range destination_;
};

}  // namespace escpipe::page::markdown
