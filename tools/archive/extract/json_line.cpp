#include "tools/archive/extract/json_line.hpp"

#include <string>
#include <utility>

#include "engine/parallel/blocks.hpp"
#include "engine/records/json/json_filter.hpp"

namespace escpipe::archive {

void JsonLine::start(const std::function<void()>& before_growing) {
  before_growing_ = &before_growing;
  line_.clear();
}

std::string_view JsonLine::finish() {
  line_.append("\n");
  return line_.view();
}

void JsonLine::key(std::string_view name) {
  string(name);
  append(":");
}

void JsonLine::string(std::optional<std::string_view> text) {
  // A slice grows sixfold at most, so the line is never far past its bound.
  constexpr std::size_t slice_size = 256 * 1024;
  if (!text) return null();
  literal("\"");
  for (std::size_t at = 0; at < text->size(); at += slice_size) {
    expect(text->size() - at);
    records::escape_json(text->substr(at, slice_size), line_);
  }
  append("\"");
}

void JsonLine::number(std::optional<std::uint64_t> value) {
  value ? literal(std::to_string(*value)) : null();
}

void JsonLine::expect(std::size_t size) {
  size += line_.size();
  if (size > max_size_) throw TooLong();
  if (size > parallel::large_block && before_growing_) (*std::exchange(before_growing_, nullptr))();
}

void JsonLine::literal(std::string_view text) {
  const char last = line_.empty() ? '[' : line_.view().back();
  if (last != '[' && last != '{' && last != ':') line_.append(",");
  append(text);
}

void JsonLine::append(std::string_view text) {
  expect(text.size());
  line_.append(text);
}

}  // namespace escpipe::archive
