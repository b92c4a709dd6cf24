#include "engine/parallel/range_reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace escpipe::parallel {

Block RangeCutter::next() {
  std::array<char, 16 * 1024> window;
  const std::uint64_t start = offset_ + size_;
  // A block that follows an open one waits for it, so looking far for its end would gain nothing.
  const std::uint64_t limit = start + (open_ ? window.size() : max_line_);
  for (std::uint64_t at = start; at < limit;) {
    const auto wanted = std::span(window).first(std::min<std::uint64_t>(window.size(), limit - at));
    const std::string_view seen(window.data(), file_.peek_at(at, wanted));
    if (seen.empty()) return {.offset = offset_, .continues = open_, .last = true};
    const std::size_t line_feed = seen.find('\n');
    if (line_feed != std::string_view::npos) return take(at + line_feed + 1, false);
    at += seen.size();
  }
  return take(limit, true);
}

Block RangeCutter::take(std::uint64_t end, bool open) {
  const std::uint64_t start = std::exchange(offset_, end);
  return {
      .offset = start, .tag = end - start, .continues = std::exchange(open_, open), .open = open};
}

std::string_view RangeReader::next(std::span<char> buffer) {
  if (!to_the_end_) {
    if (unread_ == 0) return {};
    buffer = buffer.first(std::min<std::uint64_t>(buffer.size(), unread_));
  }
  const std::size_t size = file_.read_at(offset_, buffer);
  offset_ += size;
  if (!to_the_end_) {
    if (size == 0) throw IoError("the file shrank while it was being read");
    unread_ -= size;
  }
  return {buffer.data(), size};
}

}  // namespace escpipe::parallel
