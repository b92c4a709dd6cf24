#include "engine/io/members/member_log.hpp"

#include <cstddef>

namespace escpipe::io {

void MemberLog::add_member(StoredRange stored, std::uint64_t start, std::uint64_t end) {
  // Only members of a few bytes come to so many. Joining them bounds the memory.
  constexpr std::size_t most = 1 << 18;
  if (members_.size() < most) members_.push_back({.stored_start = stored.offset, .start = start});
  members_.back().stored_end = stored.offset + stored.length;
  members_.back().end = end;
}

void MemberLog::forget_members_before(std::uint64_t offset) {
  while (!members_.empty() && members_.front().end <= offset) members_.pop_front();
}

std::optional<StoredRange> MemberLog::stored_range(std::uint64_t start, std::uint64_t least_end,
                                                   std::uint64_t end) const {
  if (!from_members_) return StoredRange{start, end - start};
  if (members_.empty() || members_.front().start != start) return std::nullopt;
  const std::uint64_t offset = members_.front().stored_start;
  std::optional<StoredRange> range;
  for (const Member& member : members_) {
    if (member.end > end) break;
    if (member.end >= least_end) range = {offset, member.stored_end - offset};
  }
  return range;
}

}  // namespace escpipe::io
