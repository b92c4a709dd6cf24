#include "engine/records/table/heading.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"
#include "engine/records/table/cells.hpp"

namespace escpipe::records {
namespace {

constexpr std::size_t sampled_rows = 20;
/// However small `max_record` is, this much may be read to find those rows.
constexpr std::size_t least_sample_limit = 1 << 20;
constexpr std::size_t most_columns_shown = 100;
constexpr LineEnds any_line_end{.lone_cr = true};

/// Unwinds to whoever took the sample.
struct NeedMore {};

/// The part of the input that may be looked at.
struct Sample {
  Sample(std::string_view start, bool last, const Options& options)
      : max_record(options.max_record),
        text(start.substr(0, std::max(max_record, least_sample_limit))),
        is_open(!last && text.size() == start.size()),
        ends_input(last && text.size() == start.size()) {}

  std::size_t max_record;
  std::string_view text;
  /// It can still grow.
  bool is_open;
  bool ends_input;
};

class RowReader {
 public:
  RowReader(const Sample& sample, RowStyle style) : sample_(sample), style_(style) {}

  /// Without its line end. Nothing after the sample's last whole row.
  std::optional<std::string_view> next() {
    const std::string_view rest = sample_.text.substr(offset_);
    const std::size_t size = Framer(style_, sample_.max_record).first_end(rest, !sample_.is_open);
    if (size == npos) throw NeedMore{};
    const std::string_view row = style_.line_ends.strip(rest.substr(0, size));
    if (size == 0 || (row.size() == size && !sample_.ends_input)) return std::nullopt;
    offset_ += size;
    return row;
  }

  std::optional<std::string_view> next_non_empty() {
    std::optional<std::string_view> row = next();
    while (row && row->empty()) row = next();
    return row;
  }

  /// Of the next row.
  std::size_t offset() const { return offset_; }

 private:
  Sample sample_;
  RowStyle style_;
  std::size_t offset_ = 0;
};

/// Lines end in CR alone if the first does, and most of the first rows do. Elsewhere a CR is text.
LineEnds detect_line_ends(const Sample& sample, RowStyle style) {
  style.line_ends = any_line_end;
  RowReader rows(sample, style);
  int lead_of_cr = 0;
  for (std::size_t count = 0; count < sampled_rows && rows.next(); ++count) {
    const std::string_view end = sample.text.substr(rows.offset() - 1, 2);
    if (end == "\r" && sample.is_open) throw NeedMore{};
    // A CRLF is counted at its LF, as the end of an empty row.
    if (end.starts_with('\r') && end != "\r\n") ++lead_of_cr;
    if (end.starts_with('\n') && --lead_of_cr < 0) break;
  }
  return {.lone_cr = lead_of_cr > 0};
}

RowStyle style_with(char delimiter, bool has_quotes, const Sample& sample) {
  RowStyle style{.delimiter = delimiter, .has_quotes = has_quotes};
  style.line_ends = detect_line_ends(sample, style);
  return style;
}

/// Takes Excel's line "sep=C" off the sample, if it starts with one, and returns C.
std::optional<char> take_separator_line(Sample& sample, bool has_quotes) {
  RowReader rows(sample, {any_line_end});
  std::string_view line = rows.next().value_or("");
  if (line.size() == 7 && line.front() == '"' && line.back() == '"') line = line.substr(1, 5);
  if (line.size() < 5 || !ascii::equal_ignoring_case(line.substr(0, 4), "sep=")) return {};
  // A spreadsheet that saves the line as a row pads it with empty cells.
  const char delimiter = line[4];
  if (line.find_first_not_of(delimiter, 4) != npos || !can_delimit(delimiter, has_quotes))
    return {};
  const std::string_view end = sample.text.substr(rows.offset() - 1, 2);
  if (end == "\r" && sample.is_open) throw NeedMore{};
  sample.text.remove_prefix(rows.offset() + (end == "\r\n"));
  return delimiter;
}

/// Calls `visit(position, value)` for each cell that is not blank.
template <class Visit>
void for_each_name(std::string_view row, RowStyle style, const Visit& visit) {
  std::string scratch;
  CellReader cells(row, style);
  for (std::size_t position = 0; !cells.done(); ++position) {
    const std::string_view name = ascii::trim(cells.next().value(scratch));
    if (!name.empty()) visit(position, name);
  }
}

/// The cells of the rows down to the first of the fullest: the likely header, and any titles.
std::string list_columns(const std::vector<std::string_view>& rows, RowStyle style) {
  std::string list;
  std::size_t listed = 0;
  std::size_t fullest = 0;
  std::size_t list_size = 0;
  for (const std::string_view row : rows) {
    std::size_t filled = 0;
    for_each_name(row, style, [&](std::size_t, std::string_view name) {
      ++filled;
      if (++listed <= most_columns_shown) list += (listed > 1 ? ", " : "") + quote(name);
      if (listed == most_columns_shown + 1) list += ", ...";
    });
    if (filled > fullest) list_size = list.size();
    fullest = std::max(fullest, filled);
  }
  return fullest == 0 ? "none" : list.substr(0, list_size);
}

Problem lack_of_header(const std::vector<std::string_view>& rows, RowStyle style,
                       const ColumnFields& fields) {
  std::vector<std::string> names;
  for (const std::string_view field : fields.named()) names.push_back(quote(field));
  const std::string text =
      fmt::format("none of the first {} rows has a column {}; columns seen: {}", sampled_rows,
                  fmt::join(names, " and "), list_columns(rows, style));
  const auto any_starts_with = [&](std::string_view start) {
    return std::ranges::any_of(rows, [&](std::string_view row) { return row.starts_with(start); });
  };
  using enum Problem::Kind;
  if (!std::ranges::all_of(rows, is_utf8)) return {text + "; the text is not UTF-8", not_utf8};
  if (any_starts_with("#Fields:")) return {text + "; it looks like a W3C log", other_format, "log"};
  if (!style.has_quotes && any_starts_with("\"")) {
    return {text + "; tsv has no quoting, but csv reads quoted cells between tabs", other_format,
            "csv"};
  }
  const auto has = [&](std::string_view bytes) {
    return std::ranges::any_of(rows, [&](auto row) { return row.find_first_of(bytes) != npos; });
  };
  if (!style.has_quotes && !has({&style.delimiter, 1}) && has(",;")) {
    return {text + "; it looks like csv", other_format, "csv"};
  }
  return {text, missing_field};
}

/// What the fields select if `row` is the header.
ColumnFields::Selection select_under(std::string_view row, RowStyle style,
                                     const ColumnFields& fields) {
  std::vector<ColumnFields::Match> matches;
  for_each_name(row, style, [&](std::size_t position, std::string_view name) {
    fields.match(name, position, matches);
  });
  return fields.select(std::move(matches));
}

/// Whether a `;` after `cell` would be the end of a character reference.
bool ends_in_reference(std::string_view cell, const Request& request) {
  constexpr std::size_t longest_reference = 40;
  cell.remove_prefix(cell.size() - std::min(cell.size(), longest_reference));
  const std::size_t start = cell.rfind('&');
  if (start == npos) return false;
  const std::string_view name = cell.substr(start + 1 + cell.substr(start).starts_with("&#"));
  return !name.empty() && std::ranges::all_of(name, ascii::is_alphanumeric) &&
         request.is_reference(std::string(cell.substr(start)) + ';');
}

struct RowShape {
  std::size_t width = 0;
  bool is_well_formed = true;
};

RowShape shape_of(std::string_view row, RowStyle style, const Request& request) {
  RowShape shape;
  for (CellReader cells(row, style); !cells.done();) {
    const Cell cell = cells.next();
    shape.is_well_formed &= !cell.fault;
    shape.width += style.delimiter != ';' || cells.done() || !ends_in_reference(cell.text, request);
  }
  return shape;
}

/// What speaks for a delimiter: that the named fields are found with it, and then how many of the
/// first rows are well formed and agree on a number of cells.
using DelimiterScore = std::pair<bool, std::size_t>;

/// Nothing unless it splits the header, and most rows from there on.
std::optional<DelimiterScore> score_of(RowStyle style, const Sample& sample, const Request& request,
                                       const ColumnFields& fields) {
  std::map<std::size_t, std::size_t> rows_of_width;
  std::size_t votes = 0, split = 0, unsplit = 0;
  bool has_header = false;
  RowReader rows(sample, style);
  for (std::size_t count = 0; count < sampled_rows; ++count) {
    const std::optional<std::string_view> row = rows.next_non_empty();
    if (!row) break;
    const auto [width, is_well_formed] = shape_of(*row, style, request);
    if (!has_header && !fields.named().empty() &&
        select_under(*row, style, fields).has_all_fields) {
      if (width < 2) return std::nullopt;
      has_header = true;
      rows_of_width.clear();
      votes = split = unsplit = 0;
    }
    ++(width < 2 ? unsplit : split);
    if (is_well_formed && width >= 2) votes = std::max(votes, ++rows_of_width[width]);
  }
  if (votes == 0 || split <= unsplit) return std::nullopt;
  return DelimiterScore(has_header, votes);
}

char detect_delimiter(const Sample& sample, const Request& request, const ColumnFields& fields) {
  std::string winners;
  DelimiterScore best;
  for (const char candidate : {',', ';', '\t'}) {
    const auto score = score_of(style_with(candidate, true, sample), sample, request, fields);
    if (!score || *score < best) continue;
    if (*score > best) winners.clear();
    winners += candidate;
    best = *score;
  }
  if (winners.size() < 2) return winners.empty() ? ',' : winners[0];
  const auto name = [](char c) { return c == '\t' ? "tab" : quote({&c, 1}); };
  throw RecordError(
      Place{}, {fmt::format("the delimiter could be {} or {}", name(winners[0]), name(winners[1])),
                Problem::Kind::ambiguous_delimiter});
}

/// `header` is the latest of `rows`.
TableHeading heading_of(std::string_view header, const RowReader& rows, RowStyle style,
                        std::vector<Column> columns) {
  TableHeading heading{{rows.offset(), style}, std::move(columns)};
  std::size_t spaced = 0;
  const char* end_of_cell = nullptr;
  for (CellReader cells(header, style); !cells.done(); ++heading.width) {
    const std::string_view cell = cells.next().text;
    // A quoted cell comes without the spaces before it.
    spaced += end_of_cell && (cell.starts_with(' ') || cell.data() > end_of_cell + 1);
    end_of_cell = cell.data() + cell.size();
  }
  heading.is_spaced = style.has_quotes && spaced > 0 && spaced + 1 == heading.width;
  return heading;
}

/// For lists of numbers, one of which may yet be a column's name. In any row below the first that
/// has two cells, such a name would be a decimal number.
std::optional<TableHeading> find_header_with_list(const Sample& sample, RowStyle style,
                                                  const ColumnFields& fields) {
  RowReader rows(sample, style);
  std::size_t filled = 0;
  for (std::size_t count = 0; count < sampled_rows && filled < 2; ++count) {
    const std::optional<std::string_view> row = rows.next();
    if (!row) break;
    std::vector<Column> columns = select_under(*row, style, fields).columns;
    if (std::ranges::any_of(columns, [](const Column& each) { return !each.name.empty(); })) {
      return heading_of(*row, rows, style, std::move(columns));
    }
    filled = 0;
    for_each_name(*row, style, [&](auto...) { ++filled; });
  }
  return std::nullopt;
}

/// The opening ends with the header.
TableHeading find_header(const Sample& sample, RowStyle style, const Options& options,
                         const ColumnFields& fields) {
  if (fields.named().empty() && fields.heeds_header()) {
    if (auto heading = find_header_with_list(sample, style, fields)) return std::move(*heading);
  }
  RowReader rows(sample, style);
  const bool has_header = options.header || !fields.named().empty();
  const std::optional<std::string_view> first = has_header ? rows.next_non_empty() : std::nullopt;
  if (has_header && !first && !sample.ends_input) {
    throw RecordError(Place{}, {fmt::format("the header is longer than the limit of {}",
                                            count_of(options.max_record, "byte")),
                                Problem::Kind::too_long});
  }
  if (!first) return {{rows.offset(), style}, fields.select().columns};
  if (fields.named().empty()) return heading_of(*first, rows, style, fields.select().columns);

  rows = RowReader(sample, style);
  std::vector<std::string_view> seen;
  while (seen.size() < sampled_rows) {
    const std::optional<std::string_view> row = rows.next();
    if (!row) break;
    ColumnFields::Selection selection = select_under(*row, style, fields);
    if (selection.has_all_fields)
      return heading_of(*row, rows, style, std::move(selection.columns));
    seen.push_back(*row);
  }
  throw RecordError(Place{}, lack_of_header(seen, style, fields));
}

}  // namespace

std::optional<TableHeading> read_heading(std::string_view start, bool last, bool has_quotes,
                                         const Request& request, const ColumnFields& fields) try {
  const Options& options = request.options;
  const Sample whole(start, last, options);
  Sample sample = whole;
  const std::optional<char> declared = take_separator_line(sample, has_quotes);
  std::optional<char> delimiter = options.delimiter ? options.delimiter : declared;
  if (!delimiter) delimiter = has_quotes ? detect_delimiter(sample, request, fields) : '\t';
  TableHeading heading =
      find_header(sample, style_with(*delimiter, has_quotes, whole), options, fields);
  heading.opening.size += whole.text.size() - sample.text.size();
  return heading;
} catch (const NeedMore&) {
  return std::nullopt;
}

std::optional<LineEnds> read_line_ends(std::string_view start, bool last,
                                       const Options& options) try {
  return detect_line_ends(Sample(start, last, options), {});
} catch (const NeedMore&) {
  return std::nullopt;
}

bool can_delimit(char delimiter, bool has_quotes) {
  return ascii::is_ascii(delimiter) && delimiter != '\r' && delimiter != '\n' &&
         !(has_quotes && delimiter == '"');
}

}  // namespace escpipe::records
