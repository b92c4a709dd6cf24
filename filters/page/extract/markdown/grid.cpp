#include "filters/page/extract/markdown/grid.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <numeric>
#include <utility>

namespace escpipe::page::markdown {

void Grid::begin_row() {
  ++row_;
  column_ = 0;
}

Step Grid::place(const Cell& cell) {
  const bool starts_row = column_ == 0;
  rows_with_cells_ += starts_row;
  has_head_cell_ |= cell.is_head;
  while (column_ < spanned_columns && covered_until_[column_] > row_) ++column_;
  const std::uint32_t first = column_;
  if (is_used_.size() <= first) is_used_.resize(first + 1);
  is_used_[first] = true;

  const std::uint64_t end_row =
      cell.rows == 0 ? std::numeric_limits<std::uint64_t>::max() : row_ + cell.rows;
  for (; column_ < spanned_columns && column_ - first < cell.columns; ++column_) {
    covered_until_[column_] = std::max(covered_until_[column_], end_row);
  }
  column_ = std::max(column_, first + 1);
  return {.type = Step::Type::cell, .in_cell = true, .starts_row = starts_row, .number = first};
}

void Grid::settle(Draft& draft) {
  std::vector<std::uint32_t> used_through(is_used_.begin(), is_used_.end());
  std::partial_sum(used_through.begin(), used_through.end(), used_through.begin());
  const std::size_t columns = used_through.empty() ? 0 : used_through.back();
  const auto fills_cell = [](const Step& step) { return step.in_cell && !step.spans.empty(); };
  const bool is_layout = !has_head_cell_ && (rows_with_cells_ == 1 || columns == 1);
  if (is_layout || std::ranges::none_of(draft.steps, fills_cell)) return;

  // The caption comes first, and so does stray text, as in a browser.
  const auto is_outside = [](const Step& step) { return !step.in_cell; };
  if (!std::ranges::is_partitioned(draft.steps, is_outside)) {
    std::vector<Step> outside;
    std::ranges::copy_if(draft.steps, std::back_inserter(outside), is_outside);
    std::erase_if(draft.steps, is_outside);
    draft.steps.insert(draft.steps.begin(), outside.begin(), outside.end());
  }
  // A table cannot grow wider than its head.
  bool continues = std::exchange(written_columns_, columns) == columns;
  for (Step& step : draft.steps) {
    if (step.type != Step::Type::cell) continue;
    step.number = used_through[step.number] - 1;
    step.continues = std::exchange(continues, true);
  }
  draft.columns = columns;
}

}  // namespace escpipe::page::markdown
