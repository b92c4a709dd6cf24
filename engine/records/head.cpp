#include "engine/records/head.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"
#include "engine/records/header_name.hpp"
#include "engine/records/json_reader.hpp"

namespace escpipe::records {
namespace {

constexpr std::string_view bom = "\xEF\xBB\xBF";
constexpr std::size_t sampled_rows = 20;
/// However small `max_record` is, this much may be read to find those rows.
constexpr std::size_t least_sample_limit = 1 << 20;
constexpr std::size_t most_columns_shown = 100;

/// Unwinds to `read_head`.
struct NeedMore {};

/// The part of the input that may be looked at.
struct Sample {
  enum class End { open, input, limit };
  std::string_view text;
  End end = End::open;
};

class RowReader {
 public:
  RowReader(const Sample& sample, Dialect dialect) : sample_(sample), framer_(dialect) {}

  /// Without its line end. Nothing after the sample's last whole row.
  std::optional<std::string_view> next() {
    const std::string_view rest = sample_.text.substr(offset_);
    std::size_t size = Framer(framer_).next_end(rest);
    if (size == npos) {
      if (sample_.end == Sample::End::open) throw NeedMore{};
      if (sample_.end == Sample::End::limit || rest.empty()) return std::nullopt;
      size = framer_.first_record(rest).size();
    }
    offset_ += size;
    return without_line_end(rest.substr(0, size));
  }

  std::optional<std::string_view> next_non_empty() {
    std::string_view rest = sample_.text.substr(offset_);
    while (rest.starts_with('\n') || rest.starts_with("\r\n")) rest.remove_prefix(1);
    offset_ = sample_.text.size() - rest.size();
    return next();
  }

  /// Of the next row.
  std::size_t offset() const { return offset_; }

 private:
  Sample sample_;
  Framer framer_;
  std::size_t offset_ = 0;
};

/// How many of the first rows are well formed and agree on a number of cells, two or more.
std::size_t votes_for(char delimiter, const Sample& sample) {
  const Dialect dialect{delimiter, true};
  std::map<std::size_t, std::size_t> rows_of_width;
  std::size_t votes = 0;
  RowReader rows(sample, dialect);
  for (std::size_t count = 0; count < sampled_rows; ++count) {
    const std::optional<std::string_view> row = rows.next_non_empty();
    if (!row) break;
    std::size_t width = 0;
    bool well_formed = true;
    for (CellReader cells(*row, dialect); !cells.done(); ++width)
      well_formed &= !cells.next().fault;
    if (well_formed && width >= 2) votes = std::max(votes, ++rows_of_width[width]);
  }
  return votes;
}

char detect_delimiter(const Sample& sample) {
  std::string winners;
  std::size_t most = 1;
  for (const char candidate : {',', ';', '\t'}) {
    const std::size_t votes = votes_for(candidate, sample);
    if (votes > most) winners.clear();
    if (votes >= most) winners += candidate;
    most = std::max(most, votes);
  }
  if (winners.size() < 2) return winners.empty() ? ',' : winners[0];
  const auto name = [](char c) { return c == '\t' ? "tab" : quote({&c, 1}); };
  throw RecordError(0, "the delimiter could be " + name(winners[0]) + " or " + name(winners[1]) +
                           "; say which with --delimiter");
}

/// Such a file would otherwise pass as one row, with all but its first columns unfiltered.
void refuse_lone_carriage_returns(const Sample& sample, Dialect dialect) {
  RowReader rows(sample, dialect);
  const std::optional<std::string_view> row = rows.next();
  if (!row || rows.offset() != row->size() || row->find('\r') + 1 == row->size()) return;
  for (CellReader cells(*row, dialect); !cells.done();) {
    const Cell cell = cells.next();
    if ((!cell.quoted || cell.fault) && cell.text.find('\r') != npos) {
      throw RecordError(1, "lines end in CR alone; convert them with tr '\\r' '\\n'");
    }
  }
}

/// Calls `visit(position, value)` for each cell that is not blank.
template <class Visit>
void for_each_name(std::string_view row, Dialect dialect, const Visit& visit) {
  std::string scratch;
  CellReader cells(row, dialect);
  for (std::size_t position = 0; !cells.done(); ++position) {
    const std::string_view name = ascii::trim(cells.next().value(scratch));
    if (!name.empty()) visit(position, name);
  }
}

/// The cells of the rows down to the first of the fullest: the likely header, and any titles.
std::string list_columns(const std::vector<std::string_view>& rows, Dialect dialect) {
  std::string list;
  std::size_t listed = 0;
  std::size_t fullest = 0;
  std::size_t list_size = 0;
  for (const std::string_view row : rows) {
    std::size_t filled = 0;
    for_each_name(row, dialect, [&](std::size_t, std::string_view name) {
      ++filled;
      if (++listed <= most_columns_shown) list += (listed > 1 ? ", " : "") + quote(name);
      if (listed == most_columns_shown + 1) list += ", ...";
    });
    if (filled > fullest) list_size = list.size();
    fullest = std::max(fullest, filled);
  }
  return fullest == 0 ? "none" : list.substr(0, list_size);
}

[[noreturn]] void fail_for_header(const std::vector<std::string_view>& rows, Dialect dialect,
                                  const Request& request) {
  std::string message = "none of the first " + std::to_string(sampled_rows) + " rows has ";
  for (const std::size_t field : request.named) {
    message += field == request.named.front() ? "a column " : " and ";
    message += quote(request.options.fields[field]);
  }
  message += "; columns seen: " + list_columns(rows, dialect);
  if (!std::ranges::all_of(rows, is_utf8)) {
    message += "; the text is not UTF-8, so name its charset with --encoding";
  }
  const auto is_quoted = [](std::string_view row) { return row.starts_with('"'); };
  if (!dialect.has_quotes && std::ranges::any_of(rows, is_quoted)) {
    message += "; tsv has no quoting, but --format csv reads quoted cells between tabs";
  }
  throw RecordError(0, message);
}

/// The columns of `row` that the named fields select, or none unless it has them all.
std::vector<Column> match_header(std::string_view row, Dialect dialect, const Request& request) {
  std::vector<Column> columns;
  for (const std::size_t field : request.named) {
    const std::wstring wanted = fold_header_name(request.options.fields[field]);
    const std::size_t before = columns.size();
    for_each_name(row, dialect, [&](std::size_t position, std::string_view name) {
      if (fold_header_name(name) == wanted) columns.push_back({position, field});
    });
    if (columns.size() == before) return {};
  }
  return columns;
}

/// Adds the named columns to `head`, and returns where the header ends.
std::size_t find_named_header(const Sample& sample, const Request& request, Head& head) {
  RowReader rows(sample, head.dialect);
  std::vector<std::string_view> seen;
  while (seen.size() < sampled_rows) {
    const std::optional<std::string_view> row = rows.next();
    if (!row) break;
    const std::vector<Column> columns = match_header(*row, head.dialect, request);
    head.columns.insert(head.columns.end(), columns.begin(), columns.end());
    if (!columns.empty()) return rows.offset();
    seen.push_back(*row);
  }
  fail_for_header(seen, head.dialect, request);
}

std::size_t find_header(const Sample& sample, const Request& request, Head& head) {
  if (request.named.empty() && !request.options.header) return 0;
  RowReader rows(sample, head.dialect);
  if (!rows.next_non_empty()) {
    if (sample.end == Sample::End::input) return rows.offset();
    throw RecordError(0, "the header is longer than --max-record");
  }
  return request.named.empty() ? rows.offset() : find_named_header(sample, request, head);
}

Dialect dialect_of(const Sample& sample, const Options& options) {
  if (options.format != Format::csv) return {options.delimiter.value_or('\t'), false};
  return {options.delimiter ? *options.delimiter : detect_delimiter(sample), true};
}

}  // namespace

std::optional<Head> read_head(std::string_view start, bool last, const Request& request) {
  if (!last && start.size() < bom.size() && bom.starts_with(start)) return std::nullopt;
  Head head{.size = start.starts_with(bom) ? bom.size() : 0, .columns = request.numbered};
  if (request.options.format == Format::lines || request.is_json()) return head;

  Sample sample{start.substr(head.size), last ? Sample::End::input : Sample::End::open};
  const std::size_t limit = std::max(request.options.max_record, least_sample_limit);
  if (sample.text.size() > limit) sample = {sample.text.substr(0, limit), Sample::End::limit};
  try {
    head.dialect = dialect_of(sample, request.options);
    refuse_lone_carriage_returns(sample, head.dialect);
    head.size += find_header(sample, request, head);
  } catch (const NeedMore&) {
    return std::nullopt;
  }
  return head;
}

}  // namespace escpipe::records
