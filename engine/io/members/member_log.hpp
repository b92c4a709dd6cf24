// What a reader of plain bytes may need to know about the compressed members that they came from.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

namespace escpipe::io {

/// Bytes of a file as it is stored, compressed or not.
struct StoredRange {
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
};

/// A place in the plain bytes at which the compressed ones were damaged.
struct Gap {
  std::uint64_t offset = 0;
  /// Where the plain bytes of the damaged member start. It is `offset` if none were given out.
  std::uint64_t member_start = 0;
  std::string cause;
  /// The input ends inside the member. Its bytes have no checksum, but no sign of harm either.
  bool is_cut_off = false;
  /// How many damaged members lie here in a row.
  std::uint64_t members = 1;
};

/// A source adds to it, before any later byte is read. The reader removes what it has passed.
class MemberLog {
 public:
  /// `from_members` is false for plain bytes that are stored as they are.
  MemberLog(bool from_members, bool goes_on) : from_members_(from_members), goes_on_(goes_on) {}

  bool from_members() const { return from_members_; }
  /// Whether reading goes on at the next sound member. Otherwise the first gap is the end.
  bool goes_on() const { return goes_on_; }

  /// A sound member, which starts and ends at these places in the plain bytes.
  void add_member(StoredRange stored, std::uint64_t start, std::uint64_t end);
  void forget_members_before(std::uint64_t offset);

  /// Where the plain bytes from `start` to `end` are stored by themselves, if they are. Those from
  /// `least_end` on may be missing there. The members before `start` must have been forgotten.
  std::optional<StoredRange> stored_range(std::uint64_t start, std::uint64_t least_end,
                                          std::uint64_t end) const;

  std::deque<Gap> gaps;
  /// The input has ended inside a member.
  bool ends_early = false;

 private:
  struct Member {
    std::uint64_t stored_start;
    std::uint64_t stored_end;
    std::uint64_t start;
    std::uint64_t end;
  };

  bool from_members_;
  bool goes_on_;
  std::deque<Member> members_;
};

}  // namespace escpipe::io
