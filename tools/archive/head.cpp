#include "tools/archive/head.hpp"

#include <algorithm>

namespace escpipe::warc {

Head::Head(std::string_view bytes) {
  bytes = bytes.substr(0, max_head_size);
  std::size_t size = 0;
  while (size < bytes.size() && !is_whole()) {
    const std::size_t end = std::min(bytes.find('\n', size), bytes.size() - 1) + 1;
    const std::string_view line = bytes.substr(size, end - size);
    if (line == "\r\n" || line == "\n") {
      empty_line_ = line;
    } else if (size > 0) {
      add_line(line);
    }
    size = end;
  }
  text_ = bytes.substr(0, size);
}

void Head::add_line(std::string_view line) {
  const bool indented = line.front() == ' ' || line.front() == '\t';
  if (indented && !fields_.empty() && fields_.back().lines.end() == line.begin()) {
    Field& field = fields_.back();
    field.lines = {field.lines.begin(), line.end()};
    if (const std::string_view more = trimmed_part(line); !more.empty()) {
      field.value = {field.value.empty() ? more.begin() : field.value.begin(), more.end()};
    }
  } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
    fields_.push_back(
        {ascii::trim(line.substr(0, colon)), trimmed_part(line.substr(colon + 1)), line});
  }
}

std::optional<std::string_view> Head::find(std::string_view name) const {
  for (const Field& field : fields_) {
    if (field.is(name)) return field.value;
  }
  return std::nullopt;
}

void Head::set(std::string_view name, std::string_view value, Splices& changes) const {
  for (const Field& field : fields_) {
    if (field.is(name)) changes.replace(field.value, std::string(value));
  }
  if (find(name)) return;
  // Only a head that was cut short has no empty line, or even no last line end.
  const std::string_view line_end = is_whole() ? empty_line_ : "\r\n";
  std::string line(text_.ends_with('\n') ? "" : line_end);
  line.append(name).append(": ").append(value).append(line_end);
  changes.replace(text_.substr(text_.size() - empty_line_.size(), 0), std::move(line));
}

std::string_view trimmed_part(std::string_view text) {
  const std::string_view trimmed = ascii::trim(text);
  if (!trimmed.empty()) return trimmed;
  return text.substr(std::min(text.find_first_of("\r\n"), text.size()), 0);
}

}  // namespace escpipe::warc
