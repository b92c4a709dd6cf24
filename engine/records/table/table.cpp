// CSV and TSV.
#include <fmt/format.h>

#include <charconv>
#include <string>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"
#include "engine/records/table/cells.hpp"
#include "engine/records/table/heading.hpp"
#include "engine/simd/byte_finder.hpp"

namespace escpipe::records {
namespace {

/// The sign that makes `cell` a formula, with the white space that spreadsheets pass over before
/// it. East Asian ones also take the full-width signs. Empty if there is none.
std::string_view formula_lead(std::string_view cell) {
  constexpr ByteSet first_bytes("=+-@ \t\r\n\xEF");
  if (cell.empty() || !first_bytes.contains(cell.front())) return {};
  const std::size_t start = std::min(cell.find_first_not_of(" \t\r\n"), cell.size());
  for (const std::string_view sign : {"=", "+", "-", "@", "＝", "＋", "－", "＠"}) {
    if (cell.substr(start).starts_with(sign)) return cell.substr(0, start + sign.size());
  }
  return {};
}

bool is_signed_number(std::string_view text) {
  if (text.size() < 2 || (text[0] != '+' && text[0] != '-')) return false;
  // from_chars also reads "inf" and "nan".
  if (!ascii::is_digit(text[1]) && text[1] != '.') return false;
  double number = 0;
  const char* const end = text.data() + text.size();
  return std::from_chars(text.data() + 1, end, number).ptr == end;
}

bool becomes_formula(std::string_view value, std::string_view result) {
  const std::string_view lead = formula_lead(result);
  return !lead.empty() && !value.starts_with(lead) && !is_signed_number(ascii::trim(result));
}

[[noreturn]] void refuse_cell(const Cell& cell, std::size_t number) {
  const bool has_backslash = cell.text.find("\\\"") != npos;
  throw BadRecord(fmt::format("column {}: {}{}", number, cell.fault,
                              has_backslash ? R"(; CSV doubles a quote, so if this file escapes )"
                                              R"(them by backslashes, convert it: sed 's/\\"/""/g')"
                                            : ""));
}

bool leaves_quote_open(std::string_view cell) {
  return cell.starts_with('"') && find_closing_quote(cell.substr(1)) == npos;
}

/// Spreadsheets quote a cell that holds a tab or a line end, even between tabs.
[[noreturn]] void refuse_quoting(std::size_t number) {
  throw BadRecord({fmt::format("column {} opens a quote, and the row does not fit the header; tsv "
                               "has no quoting, but csv reads quoted cells between tabs",
                               number),
                   Problem::Kind::other_format, "csv"});
}

class RowFilter final : public LineFilter {
 public:
  RowFilter(const TableHeading& heading, const Options& options)
      : style_(heading.opening.style),
        columns_(heading.columns),
        width_(heading.width),
        is_spaced_(heading.is_spaced),
        options_(options),
        delimiter_({&style_.delimiter, 1}),
        needs_quotes_(ByteSet("\"\r\n") | delimiter_) {}

  void start(Editor& editor) override {
    if (!style_.has_quotes) editor.keep_also(delimiter_ - ByteSet("\t"));
  }

  ByteSet needs_parsing() const override {
    return ByteSet(style_.has_quotes || width_ > 1 ? "\"" : "");
  }

  void filter(std::string_view row, BatchRewriter& rewriter) override {
    if (row.empty()) return;
    Editor& editor = rewriter.editor();
    ColumnCursor column(columns_, options_.fields, editor);
    formulas_ = 0;
    std::size_t open_quote = 0;
    for (CellReader cells(row, style_); !cells.done();) {
      const Cell cell = cells.next();
      const bool selected = column.selects_next();
      if (cell.fault) refuse_cell(cell, column.number());
      if (selected) filter_cell(cell, cell.text.size() == row.size(), column, editor);
      if (!style_.has_quotes && leaves_quote_open(cell.text)) open_quote = column.number();
    }
    if (open_quote > 0 && width_ > 1 && column.number() != width_) refuse_quoting(open_quote);
    editor.ledger().counts.formulas += formulas_;
  }

  bool is_cut_off(std::string_view row, std::string_view rest) const override {
    Cell last;
    for (CellReader cells(row, style_); !cells.done();) last = cells.next();
    return last.quoted && leaves_quote_open(last.text) && find_closing_quote(rest) == npos;
  }

 private:
  void filter_cell(const Cell& cell, bool is_whole_row, const ColumnCursor& column,
                   Editor& editor) {
    std::string_view value = cell.value(unquoted_), spaces;
    if (is_spaced_ && !cell.quoted && column.number() > 1) {
      spaces = value.substr(0, value.find_first_not_of(' '));
      value.remove_prefix(spaces.size());
    }
    const auto result =
        editor.filter({cell.text, value, style_.has_quotes ? double_quotes : nullptr},
                      [&] { return column.name(); });
    if (!result) return;
    if (!style_.has_quotes) {
      check_line_ends(value, *result);
      if (result->find(style_.delimiter) != npos) refuse_result(value, "gain a delimiter");
    }
    const bool is_formula = !options_.allow_formulas && becomes_formula(value, *result);
    const bool is_quoted =
        style_.has_quotes &&
        (cell.quoted || needs_quotes_.find(*result) < result->size() ||
         (is_whole_row && result->empty()) || (is_formula && style_.delimiter == '\''));
    // Inside any new quotes, since not every reader allows spaces before one.
    if (!spaces.empty()) editor.splicer().enclose(spaces, "");
    if (is_formula) {
      if (!is_quoted && style_.delimiter == '\'') refuse_result(value, "become a formula");
      editor.splicer().enclose("'", "");
      ++formulas_;
    }
    if (is_quoted) editor.splicer().enclose("\"", "\"");
  }

  RowStyle style_;
  std::span<const Column> columns_;
  std::size_t width_;
  bool is_spaced_;
  const Options& options_;
  ByteSet delimiter_;
  simd::ByteFinder needs_quotes_;
  std::string unquoted_;
  /// Of this row, which may yet turn out bad.
  std::uint64_t formulas_ = 0;
};

class TableReader final : public LineReader {
 public:
  TableReader(const Request& request, bool has_quotes)
      : LineReader(request), has_quotes_(has_quotes), fields_(request.options.fields) {
    const std::optional<char> delimiter = request.options.delimiter;
    if (delimiter && !can_delimit(*delimiter, has_quotes)) {
      throw UsageError("the delimiter cannot be " + quote({&*delimiter, 1}));
    }
  }

 private:
  std::optional<Opening> read_opening(std::string_view start, bool last) override {
    auto heading = read_heading(start, last, has_quotes_, request(), fields_);
    if (!heading) return std::nullopt;
    heading_ = std::move(*heading);
    return heading_.opening;
  }

  std::unique_ptr<LineFilter> filter_for(std::string_view) override {
    return std::make_unique<RowFilter>(heading_, request().options);
  }

  bool has_quotes_;
  ColumnFields fields_;
  TableHeading heading_;
};

}  // namespace

std::unique_ptr<Reader> make_tsv_reader(const Request& request) {
  return std::make_unique<TableReader>(request, false);
}

std::unique_ptr<Reader> make_csv_reader(const Request& request) {
  return std::make_unique<TableReader>(request, true);
}

}  // namespace escpipe::records
