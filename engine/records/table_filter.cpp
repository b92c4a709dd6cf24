#include "engine/records/table_filter.hpp"

#include <charconv>
#include <string>

#include "engine/core/ascii.hpp"
#include "engine/records/cells.hpp"
#include "engine/simd/byte_finder.hpp"

namespace escpipe::records {
namespace {

bool starts_like_formula(std::string_view text) {
  return !text.empty() && ByteSet("=+-@").contains(text.front());
}

bool is_signed_number(std::string_view text) {
  if (text.size() < 2 || (text[0] != '+' && text[0] != '-')) return false;
  // from_chars also reads "inf" and "nan".
  if (!ascii::is_digit(text[1]) && text[1] != '.') return false;
  double number = 0;
  const char* const end = text.data() + text.size();
  return std::from_chars(text.data() + 1, end, number).ptr == end;
}

class TableFilter final : public RecordFilter {
 public:
  TableFilter(const Head& head, bool allow_formulas)
      : dialect_(head.dialect),
        columns_(head.columns),
        allow_formulas_(allow_formulas),
        needs_quotes_(ByteSet("\"\r\n") | ByteSet({&dialect_.delimiter, 1})) {}

  void filter(std::string_view row, Workspace& workspace) override {
    CellReader cells(row, dialect_);
    for (std::size_t position = 0; !cells.done(); ++position) {
      const Cell cell = cells.next();
      if (cell.fault) throw BadRecord("column " + std::to_string(position + 1) + ": " + cell.fault);
      if (workspace.selects(columns_, position)) {
        filter_cell(cell, cell.text.size() == row.size(), workspace);
      }
    }
  }

  ByteSet needs_parsing() const override { return ByteSet(dialect_.has_quotes ? "\"" : ""); }

 private:
  void filter_cell(const Cell& cell, bool is_whole_row, Workspace& workspace) {
    const std::string_view value = cell.value(unquoted_);
    const std::optional<std::string_view> filtered = workspace.values.apply(value);
    if (!filtered) return;
    std::string_view result = *filtered;
    if (!allow_formulas_ && starts_like_formula(result) && !starts_like_formula(value) &&
        !is_signed_number(result)) {
      result = guarded_.assign(1, '\'').append(result);
      ++workspace.formulas;
    }
    if (!dialect_.has_quotes) {
      check_line_ends(value, result);
      if (result.find(dialect_.delimiter) != npos) refuse_result(value, "gain a delimiter");
    } else if (cell.quoted || needs_quotes_.find(result) < result.size() ||
               (is_whole_row && result.empty())) {
      write_quoted(result, quoted_);
      result = quoted_;
    }
    workspace.splicer.replace(cell.text, result);
  }

  Dialect dialect_;
  std::span<const Column> columns_;
  bool allow_formulas_;
  simd::ByteFinder needs_quotes_;
  std::string unquoted_;
  std::string guarded_;
  std::string quoted_;
};

}  // namespace

std::unique_ptr<RecordFilter> make_table_filter(const Head& head, bool allow_formulas) {
  return std::make_unique<TableFilter>(head, allow_formulas);
}

}  // namespace escpipe::records
