// What the first rows of a table say about the rest: its line ends, delimiter and header.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/records/lines.hpp"
#include "engine/records/table/columns.hpp"

namespace escpipe::records {

struct TableHeading {
  Opening opening;
  /// In the order of their positions.
  std::vector<Column> columns;
  /// How many cells the header has. 0 without one.
  std::size_t width = 0;
  /// A space follows each of the header's delimiters, so spaces there are no part of a value.
  bool is_spaced = false;
};

// Each gives nothing if it takes more of the input than `start`, which `last` rules out. The result
// does not depend on how much more than needed it is given.

/// Throws `RecordError`.
std::optional<TableHeading> read_heading(std::string_view start, bool last, bool has_quotes,
                                         const Request& request, const ColumnFields& fields);

/// For rows without quotes.
std::optional<LineEnds> read_line_ends(std::string_view start, bool last, const Options& options);

/// Whether rows can be parted at `delimiter`.
bool can_delimit(char delimiter, bool has_quotes);

}  // namespace escpipe::records
