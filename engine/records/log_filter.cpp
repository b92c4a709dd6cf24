#include "engine/records/log_filter.hpp"

#include <algorithm>

namespace escpipe::records {
namespace {

bool is_opener(char c) { return c == '"' || c == '['; }

bool ends_with_escape(std::string_view text) {
  const std::size_t backslashes = text.size() - (text.find_last_not_of('\\') + 1);
  return backslashes % 2 == 1;
}

/// Where in `text`, which follows `opener`, the field closes, or `npos`.
std::size_t find_closer(char opener, std::string_view text) {
  if (opener == '[') return text.find(']');
  std::size_t at = text.find('"');
  while (at != npos && ends_with_escape(text.substr(0, at))) at = text.find('"', at + 1);
  return at;
}

struct Field {
  /// `"` or `[`, or 0 for none.
  char opener = 0;
  /// What follows the opener. A truncated line lacks the closer, and this runs to its end.
  std::string_view enclosed;
  /// Up to the next space. After a closer it is usually empty, but not in `[::1]:80`.
  std::string_view bare;
};

/// Takes one field off `rest`, which starts with it.
Field take_field(std::string_view& rest) {
  Field field;
  if (is_opener(rest.front())) {
    field.opener = rest.front();
    field.enclosed = rest.substr(1, find_closer(field.opener, rest.substr(1)));
    rest.remove_prefix(std::min(field.enclosed.size() + 2, rest.size()));
    if (rest.empty() || rest.front() == ' ' || is_opener(rest.front())) return field;
  }
  field.bare = rest.substr(0, rest.find(' '));
  rest.remove_prefix(field.bare.size());
  return field;
}

void filter_enclosed(char opener, std::string_view value, Workspace& workspace) {
  const std::optional<std::string_view> result = workspace.values.apply(value);
  if (!result) return;
  check_line_ends(value, *result);
  if (find_closer(opener, *result) != npos) refuse_result(value, "close its field early");
  if (opener == '"' && ends_with_escape(*result) && !ends_with_escape(value)) {
    refuse_result(value, "escape its closing quote");
  }
  workspace.splicer.replace(value, *result);
}

void filter_bare(std::string_view value, Workspace& workspace) {
  const std::optional<std::string_view> result = workspace.values.apply(value);
  if (!result) return;
  check_line_ends(value, *result);
  if (result->empty()) refuse_result(value, "become empty, and shift the fields after it");
  if (result->find(' ') != npos) refuse_result(value, "gain a space");
  if (is_opener(result->front())) refuse_result(value, "start with a quote or bracket");
  workspace.splicer.replace(value, *result);
}

class LogFilter final : public RecordFilter {
 public:
  explicit LogFilter(std::span<const Column> columns) : columns_(columns) {
    if (!columns.empty())
      last_position_ = std::ranges::max(columns, {}, &Column::position).position;
  }

  void filter(std::string_view rest, Workspace& workspace) override {
    for (std::size_t position = 0; position <= last_position_; ++position) {
      const std::size_t start = rest.find_first_not_of(' ');
      if (start == npos) return;
      rest.remove_prefix(start);
      const Field field = take_field(rest);
      if (!workspace.selects(columns_, position)) continue;
      filter_enclosed(field.opener, field.enclosed, workspace);
      filter_bare(field.bare, workspace);
    }
  }

 private:
  std::span<const Column> columns_;
  std::size_t last_position_ = npos;
};

}  // namespace

std::unique_ptr<RecordFilter> make_log_filter(std::span<const Column> columns) {
  return std::make_unique<LogFilter>(columns);
}

}  // namespace escpipe::records
