#include "filters/page/extract/markdown/printer.hpp"

#include <algorithm>
#include <utility>

#include "filters/page/extract/markdown/escapes.hpp"
#include "filters/page/extract/markdown/grid.hpp"

namespace escpipe::page::markdown {
namespace {

constexpr std::size_t shortest_fence = 3;

std::string_view unindented(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

/// Longer than any run of backticks that begins a line.
std::size_t fence_size_for(std::string_view code) {
  std::size_t size = shortest_fence;
  while (!code.empty()) {
    size = std::max(size, run_of('`', unindented(code)) + 1);
    code.remove_prefix(std::min(code.find('\n'), code.size() - 1) + 1);
  }
  return size;
}

}  // namespace

void Printer::print(Draft& draft) {
  if (waiting_.empty() && advance(draft)) return draft.clear();
  waiting_.push_back(std::exchange(draft, Draft()));
}

void Printer::go_on() {
  while (!waiting_.empty() && advance(waiting_.front())) waiting_.pop_front();
}

/// False if it had to stop.
bool Printer::advance(const Draft& draft) {
  while (!lines_.empty() || next_step_ < draft.steps.size()) {
    if (out_.size() >= 2 * Sink::high_water) return false;
    if (lines_.empty()) {
      print_step(draft, draft.steps[next_step_++]);
    } else if (const Step& step = draft.steps[next_step_ - 1]; step.type == Step::Type::code) {
      print_code_line(draft, step);
    } else {
      print_paragraph_line(step);
    }
  }
  if (row_ != Row::none) end_row(draft);
  next_step_ = 0;
  return true;
}

void Printer::print_step(const Draft& draft, const Step& step) {
  const bool in_table = step.in_cell && draft.columns > 0;
  switch (step.type) {
    case Step::Type::open: return margin_.open(step.container, step.number);
    case Step::Type::item: return margin_.begin_item();
    case Step::Type::close: return margin_.close();
    case Step::Type::heading: return print_heading(draft, step);
    case Step::Type::code: return begin_code(draft, step);
    case Step::Type::paragraph:
      return in_table ? print_in_cell(draft, step) : begin_paragraph(draft, step);
    case Step::Type::rule:
      if (!in_table) print_rule();
      return;
    case Step::Type::cell:
      if (in_table) begin_cell(draft, step);
      return;
  }
}

void Printer::print_heading(const Draft& draft, const Step& heading) {
  const std::string_view text =
      inlines_.write(draft, heading, !heading.continues && !heading.is_cut);
  if (heading.continues) {
    join_to_last_stretch(text);
  } else {
    margin_.begin_block(Leaf::heading, out_);
    out_.put(std::string_view("###### ").substr(6 - heading.number));
  }
  put_escaping(text, closing_sequence_in(text));
  after_backtick_ = text.ends_with('`');
}

void Printer::print_rule() {
  margin_.begin_block(Leaf::rule, out_);
  // A bullet would be read as one more of its dashes.
  out_.put(out_.view().ends_with("- ") ? "***" : "---");
}

void Printer::begin_paragraph(const Draft& draft, const Step& paragraph) {
  const bool is_first = !has_printed();
  lines_ = inlines_.write(draft, paragraph, !paragraph.continues && !paragraph.is_cut);
  if (paragraph.continues) {
    join_to_last_stretch(lines_);
  } else {
    margin_.begin_block(Leaf::paragraph, out_);
    at_line_start_ = true;
  }
  after_backtick_ = lines_.ends_with('`');
  constexpr std::string_view byte_order_mark = "\uFEFF";
  if (is_first && lines_.starts_with(byte_order_mark)) {
    out_.put("&#xFEFF;");
    lines_.remove_prefix(byte_order_mark.size());
    at_line_start_ = false;
  }
}

void Printer::print_paragraph_line(const Step& paragraph) {
  const bool begins_line = at_line_start_;
  const std::string_view line = take_line();
  const bool is_cut = paragraph.is_cut && !at_line_start_;
  put_escaping(line, begins_line ? block_marker_in(line, is_cut) : std::nullopt);
  if (!at_line_start_) return;
  // A line of spaces would end the paragraph.
  out_.put(begins_line && line.empty() ? "\\" : "  ");
  margin_.begin_line(out_);
}

void Printer::join_to_last_stretch(std::string_view text) {
  if (after_backtick_ && text.starts_with('`')) out_.put("<!-- -->");
}

std::string_view Printer::take_line() {
  const std::string_view line = lines_.substr(0, lines_.find('\n'));
  at_line_start_ = line.size() < lines_.size();
  lines_.remove_prefix(line.size() + at_line_start_);
  return line;
}

void Printer::put_escaping(std::string_view text, std::optional<std::size_t> at) {
  if (at) {
    out_.put(text.substr(0, *at));
    out_.put('\\');
    text.remove_prefix(*at);
  }
  out_.put(text);
}

void Printer::begin_code(const Draft& draft, const Step& code) {
  lines_ = code.text.in(draft.text);
  if (!code.continues) {
    margin_.begin_block(Leaf::code, out_);
    fence_.assign(fence_size_for(lines_), '`');
    open_fence(code.language.in(draft.markup));
    at_line_start_ = true;
  }
  if (lines_.empty()) close_fence();
}

void Printer::print_code_line(const Draft& draft, const Step& code) {
  const bool begins_line = at_line_start_;
  const std::string_view line = take_line();
  if (begins_line) {
    // The fence was chosen for the first stretch. A line that defeats it gets the other kind.
    const std::string_view start = unindented(line);
    const std::size_t run = run_of(fence_.front(), start);
    const bool may_go_on = code.is_cut && !at_line_start_ && run > 0 && run == start.size();
    if (run >= fence_.size() || may_go_on) {
      close_fence();
      margin_.begin_line(out_);
      fence_.assign(shortest_fence, fence_.front() == '`' ? '~' : '`');
      open_fence(code.language.in(draft.markup));
    }
    line.empty() ? margin_.begin_empty_line(out_) : margin_.begin_line(out_);
  }
  out_.put(line);
  if (lines_.empty() && !code.is_cut) close_fence();
}

void Printer::open_fence(std::string_view language) {
  out_.put(fence_);
  out_.put(language);
}

void Printer::close_fence() {
  margin_.begin_line(out_);
  out_.put(fence_);
}

void Printer::begin_cell(const Draft& draft, const Step& cell) {
  if (cell.starts_row) {
    if (row_ != Row::none) end_row(draft);
    row_ = cell.continues && margin_.last_leaf() == Leaf::table ? Row::body : Row::head;
    row_ == Row::head ? margin_.begin_block(Leaf::table, out_) : margin_.begin_line(out_);
    out_.put('|');
    column_ = 0;
  }
  end_cells_before(cell.number);
  cell_has_text_ = false;
}

void Printer::print_in_cell(const Draft& draft, const Step& paragraph) {
  const bool is_last =
      next_step_ == draft.steps.size() || draft.steps[next_step_].type == Step::Type::cell;
  const bool is_first = !std::exchange(cell_has_text_, true);
  out_.put(is_first ? " " : "<br>");
  // A renderer takes these backslashes out before it reads the cell, so code gets them too.
  for (const char byte : inlines_.write(draft, paragraph, is_first && is_last)) {
    if (byte == '|') out_.put('\\');
    byte == '\n' ? out_.put("<br>") : out_.put(byte);
  }
}

void Printer::end_cells_before(std::size_t column) {
  for (; column_ < column; ++column_) out_.put(" |");
}

void Printer::end_row(const Draft& draft) {
  // A renderer fills short rows itself, and here that would take rows times columns.
  const bool fills = row_ == Row::head || draft.columns <= Grid::spanned_columns;
  end_cells_before(fills ? draft.columns : column_ + 1);
  if (std::exchange(row_, Row::none) != Row::head) return;
  margin_.begin_line(out_);
  out_.put('|');
  for (std::size_t column = 0; column < draft.columns; ++column) out_.put(" --- |");
}

void Printer::reset() {
  out_.take();
  margin_.reset();
  waiting_.clear();
  next_step_ = 0;
  lines_ = {};
  row_ = Row::none;
}

}  // namespace escpipe::page::markdown
