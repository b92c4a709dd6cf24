#include "tools/archive/framing/header_block.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace escpipe::archive {
namespace {

std::string unfold(std::string_view value) {
  std::string joined;
  while (!value.empty()) {
    const std::string_view line = ascii::trim(take_until(value, '\n'));
    if (!line.empty()) joined.append(joined.empty() ? "" : " ").append(line);
  }
  return joined;
}

}  // namespace

HeaderBlock::HeaderBlock(std::string_view bytes) {
  bytes = bytes.substr(0, max_header_size);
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
  for (HeaderField& field : fields_) {
    if (field.value.find('\n') == std::string_view::npos) continue;
    field.unfolded = std::make_shared<const std::string>(unfold(field.value));
  }
}

void HeaderBlock::add_line(std::string_view line) {
  const bool indented = line.front() == ' ' || line.front() == '\t';
  if (indented && !fields_.empty() && fields_.back().lines.end() == line.begin()) {
    HeaderField& field = fields_.back();
    field.lines = {field.lines.begin(), line.end()};
    if (const std::string_view more = trimmed_part(line); !more.empty()) {
      field.value = {field.value.empty() ? more.begin() : field.value.begin(), more.end()};
    }
  } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
    fields_.push_back(
        {ascii::trim(line.substr(0, colon)), trimmed_part(line.substr(colon + 1)), line});
  }
}

std::optional<std::string_view> HeaderBlock::find(std::string_view name) const {
  for (const HeaderField& field : fields_) {
    if (field.is(name)) return field.unfolded ? *field.unfolded : field.value;
  }
  return std::nullopt;
}

void HeaderBlock::add_if_missing(std::string_view name, std::string_view value,
                                 records::Splicer& splicer) const {
  if (find(name)) return;
  // Only a block that was cut short has no last line end.
  const std::string_view before = text_.ends_with('\n') ? "" : line_end();
  splicer.replace(text_.substr(text_.size() - empty_line_.size(), 0),
                  fmt::format("{}{}: {}{}", before, name, value, line_end()));
}

std::string_view trimmed_part(std::string_view text) {
  const std::string_view trimmed = ascii::trim(text);
  if (!trimmed.empty()) return trimmed;
  return text.substr(std::min(text.find_first_of("\r\n"), text.size()), 0);
}

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

std::optional<std::uint64_t> parse_number(std::string_view digits, int base) {
  std::uint64_t number = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number, base);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return number;
}

}  // namespace escpipe::archive
