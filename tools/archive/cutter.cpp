#include "tools/archive/cutter.hpp"

#include <algorithm>

namespace escpipe::warc {

parallel::Cut Cutter::cut(const parallel::Pending& pending) {
  const parallel::Cut cut = streamed_ ? cut_streamed(pending) : cut_records(pending);
  if (pending.last && (streamed_ || cut.size < pending.bytes.size())) {
    truncated_ = streamed_ ? streamed_->offset : pending.offset + cut.size;
  } else {
    truncated_.reset();
  }
  return cut;
}

parallel::Cut Cutter::cut_records(const parallel::Pending& pending) {
  std::size_t taken = 0;
  std::optional<Record> record;
  try {
    for (; taken < pending.bytes.size(); taken += record->size()) {
      const std::string_view rest = pending.bytes.substr(taken);
      record = read_record(rest, pending.offset + taken);
      if (!record || !record->has_whole_block()) break;
      const std::string_view after_block = rest.substr(record->size() - record->trailer.size());
      if (!ends_record(record->offset, after_block, pending.last)) break;
    }
  } catch (const RecordError&) {
    // The good records go first. The next call meets the fault again.
    if (taken == 0) throw;
  }

  if (taken > 0 || !record || record->has_whole_block() || record->block.size() < max_head_size ||
      must_hold_(*record)) {
    return {.size = taken};
  }
  streamed_ = {record->offset, record->length - record->block.size()};
  return {.size = record->size(), .open = true};
}

parallel::Cut Cutter::cut_streamed(const parallel::Pending& pending) {
  auto& [offset, remaining] = *streamed_;
  if (remaining <= pending.bytes.size()) {
    const std::string_view after_block = pending.bytes.substr(remaining);
    if (ends_record(offset, after_block, pending.last)) {
      const std::size_t size = remaining + leading_line_ends(after_block).size();
      streamed_.reset();
      return {.size = size};
    }
  }
  // The cut that closes the record cannot be empty, so a byte is left for it.
  const std::size_t size = std::min<std::uint64_t>(remaining - 1, pending.bytes.size());
  remaining -= size;
  return {.size = size, .open = true};
}

/// False if it takes more bytes to tell.
bool Cutter::ends_record(std::uint64_t offset, std::string_view after_block, bool last) {
  const std::string_view trailer = leading_line_ends(after_block);
  if (trailer.size() > max_head_size) throw RecordError(offset, "over 1 MiB of empty lines end it");
  const std::ptrdiff_t line_ends = std::ranges::count(trailer, '\n');
  const std::string_view next = after_block.substr(trailer.size());
  if (next.empty()) return last && line_ends >= usual_line_ends_;
  if (line_ends < 2) {
    if (!may_start_record(next)) {
      throw RecordError(offset, "it does not end where its Content-Length says");
    }
    if (!next.starts_with("WARC/")) return false;
  }
  usual_line_ends_ = std::min<std::ptrdiff_t>(line_ends, 2);
  return true;
}

}  // namespace escpipe::warc
