// What the start of an input says about the rest: its BOM, delimiter and header.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/records/cells.hpp"
#include "engine/records/framing.hpp"
#include "engine/records/request.hpp"

namespace escpipe::records {

struct Head {
  /// How many bytes come before the first record to filter.
  std::size_t size = 0;
  Dialect dialect;
  /// Empty if all are selected.
  std::vector<Column> columns;
};

/// Nothing if it takes more of the input than `start`, which `last` rules out. The result does not
/// depend on how much more than needed it is given. Throws `RecordError`.
std::optional<Head> read_head(std::string_view start, bool last, const Request& request);

}  // namespace escpipe::records
