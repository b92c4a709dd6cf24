#include "engine/records/record_filter.hpp"

#include <algorithm>
#include <string>

#include "engine/core/wording.hpp"
#include "engine/records/json_filter.hpp"
#include "engine/records/log_filter.hpp"
#include "engine/records/table_filter.hpp"

namespace escpipe::records {
namespace {

class LineFilter final : public RecordFilter {
 public:
  void filter(std::string_view line, Workspace& workspace) override {
    if (const auto result = workspace.values.apply(line)) {
      check_line_ends(line, *result);
      workspace.splicer.replace(line, *result);
    }
  }
};

}  // namespace

bool Workspace::selects(std::span<const Column> columns, std::size_t position) {
  bool selected = columns.empty();
  for (const Column& column : columns) {
    if (column.position == position) selected = fields_seen[column.field] = true;
  }
  return selected;
}

std::unique_ptr<RecordFilter> make_record_filter(const Request& request, const Head& head) {
  if (request.is_table()) return make_table_filter(head, request.options.allow_formulas);
  if (request.options.format == Format::log) return make_log_filter(head.columns);
  if (request.options.format == Format::jsonl) return make_jsonl_filter(request.paths);
  if (request.options.format == Format::cdxj) return make_cdxj_filter(request.paths);
  return std::make_unique<LineFilter>();
}

void check_line_ends(std::string_view value, std::string_view result) {
  const bool gains_carriage_return =
      result.find('\r') != npos &&
      (std::ranges::count(result, '\r') > std::ranges::count(value, '\r') ||
       (result.ends_with('\r') && !value.ends_with('\r')));
  if (gains_carriage_return || result.find('\n') != npos) refuse_result(value, "gain a line end");
}

void refuse_result(std::string_view value, std::string_view predicament) {
  throw BadRecord("the value " + quote(value) + " would " + std::string(predicament));
}

}  // namespace escpipe::records
