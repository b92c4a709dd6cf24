#include "engine/records/cutter.hpp"

namespace escpipe::records {
namespace {

parallel::Cut block_of(Content content, std::size_t size, bool open = false) {
  return {size, open, static_cast<std::uint64_t>(content)};
}

}  // namespace

parallel::Cut Cutter::cut(const parallel::Pending& pending) {
  if (!head_) {
    if (!try_head(pending)) return {};
    framer_.emplace(head_->dialect);
    if (head_->size > 0) return block_of(Content::head, head_->size);
  }
  return in_oversize_ ? cut_oversize(pending.bytes) : cut_records(pending.bytes);
}

bool Cutter::try_head(const parallel::Pending& pending) {
  // Each try starts afresh, so long rows are tried less and less often.
  constexpr std::size_t long_rows = 1 << 20;
  const std::size_t size = pending.bytes.size();
  if (!pending.last && size > long_rows && size < too_few_ + too_few_ / 2) return false;
  head_ = read_head(pending.bytes, pending.last, request_);
  too_few_ = size;
  return head_.has_value();
}

parallel::Cut Cutter::cut_records(std::string_view bytes) {
  const std::size_t found = framer_->last_end(bytes.substr(framed_));
  const std::size_t end = found == 0 ? 0 : framed_ + found;
  framed_ = bytes.size() - end;
  // The last byte may be the CR of a line end.
  if (end > 0 || bytes.empty() || bytes.size() - 1 <= request_.options.max_record) {
    return block_of(Content::records, end);
  }
  framed_ = 0;
  in_oversize_ = true;
  return block_of(Content::oversize, bytes.size(), true);
}

parallel::Cut Cutter::cut_oversize(std::string_view bytes) {
  const std::size_t end = framer_->next_end(bytes);
  in_oversize_ = end == npos;
  return block_of(Content::oversize, in_oversize_ ? bytes.size() : end, in_oversize_);
}

}  // namespace escpipe::records
