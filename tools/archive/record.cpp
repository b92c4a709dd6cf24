#include "tools/archive/record.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "engine/core/wording.hpp"

namespace escpipe::warc {
namespace {

constexpr std::string_view magic = "WARC/";

void check_version(const Record& record) {
  constexpr std::array<std::string_view, 4> versions{"WARC/1.0", "WARC/1.1", "WARC/0.17",
                                                     "WARC/0.18"};
  const std::string_view text = record.head.text();
  const std::string_view version = ascii::trim(text.substr(0, text.find('\n')));
  if (std::ranges::find(versions, version) == versions.end()) {
    throw RecordError(record.offset,
                      quote(version) + " is not one of the versions 1.0, 1.1, 0.17 and 0.18");
  }
}

std::uint64_t content_length(const Record& record) {
  const std::optional<std::string_view> digits = record.head.find("Content-Length");
  if (!digits) throw RecordError(record.offset, "it has no Content-Length");
  std::uint64_t length = 0;
  const char* const end = digits->data() + digits->size();
  const auto [stop, error] = std::from_chars(digits->data(), end, length);
  if (error != std::errc{} || stop != end) {
    throw RecordError(record.offset, "its Content-Length, " + quote(*digits) + ", is not a size");
  }
  return length;
}

}  // namespace

std::optional<Record> read_record(std::string_view bytes, std::uint64_t offset) {
  if (!may_start_record(bytes)) throw RecordError(offset, "it does not start with 'WARC/'");
  Record record{.offset = offset, .head = Head(bytes)};
  if (!record.head.is_whole()) {
    if (bytes.size() < max_head_size) return std::nullopt;
    throw RecordError(offset, "its headers are longer than 1 MiB");
  }
  check_version(record);
  record.length = content_length(record);
  record.block = bytes.substr(record.head.text().size(), record.length);
  record.trailer = leading_line_ends(bytes.substr(record.size()));
  return record;
}

std::string_view leading_line_ends(std::string_view bytes) {
  return bytes.substr(0, bytes.find_first_not_of("\r\n"));
}

bool may_start_record(std::string_view bytes) {
  return magic.starts_with(bytes.substr(0, magic.size()));
}

}  // namespace escpipe::warc
