#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "filters/page/extract/markdown/draft.hpp"

namespace escpipe::page::markdown {

/// Finds the column of each cell of a table, and whether the table holds data.
class Grid {
 public:
  /// Spans cover no column after these, which bounds the empty cells of a row.
  static constexpr std::uint32_t spanned_columns = 128;

  struct Cell {
    bool is_head = false;
    std::uint32_t columns = 1;
    /// Zero is all that are left of its section.
    std::uint32_t rows = 1;
  };

  void begin_section() { covered_until_ = {}; }
  void begin_row();
  Step place(const Cell& cell);

  /// Makes a table of the rows in `draft`, unless they are for layout. More rows may follow.
  void settle(Draft& draft);

 private:
  std::uint64_t row_ = 0;
  std::uint32_t column_ = 0;
  /// For each column, the first row that no span covers.
  std::array<std::uint64_t, spanned_columns> covered_until_{};
  /// The columns in which a cell begins. A browser gives the others no width.
  std::vector<bool> is_used_;
  std::size_t rows_with_cells_ = 0;
  bool has_head_cell_ = false;
  /// Of the table as it is written so far.
  std::size_t written_columns_ = 0;
};

}  // namespace escpipe::page::markdown
