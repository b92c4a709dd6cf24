// What a format has to provide: the filtering of one record.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <escpipe/byte_set.hpp>

#include "engine/records/head.hpp"
#include "engine/records/request.hpp"
#include "engine/records/splicer.hpp"
#include "engine/records/value_filter.hpp"

namespace escpipe::records {

/// What one thread works on a record with.
struct Workspace {
  ValueFilter values;
  Splicer splicer;
  /// For each of `Options::fields`, whether a record has had it.
  std::vector<bool> fields_seen;
  /// The cells of this record that were kept from becoming formulas.
  std::uint64_t formulas = 0;

  /// Whether the column at `position` is selected. If so, its field counts as seen.
  bool selects(std::span<const Column> columns, std::size_t position);
};

class RecordFilter {
 public:
  virtual ~RecordFilter() = default;

  /// Gives the splicer the values of `record` that change. `record` is not empty and has no line
  /// end. Throws `BadRecord`.
  virtual void filter(std::string_view record, Workspace& workspace) = 0;

  /// A line with none of these bytes is one well-formed record, whose values are as written.
  virtual ByteSet needs_parsing() const { return {}; }
};

/// `request` and `head` must outlive the result.
std::unique_ptr<RecordFilter> make_record_filter(const Request& request, const Head& head);

/// Throws `BadRecord` if `result`, written in place of `value`, would add or change a line end.
void check_line_ends(std::string_view value, std::string_view result);

/// Throws `BadRecord`: "the value '...' would PREDICAMENT".
[[noreturn]] void refuse_result(std::string_view value, std::string_view predicament);

}  // namespace escpipe::records
