// Cuts an archive between records, checks their framing, and finds the next record after damage.
#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <escpipe/records.hpp>

#include "engine/io/members/member_log.hpp"
#include "engine/parallel/blocks.hpp"
#include "engine/records/ledger.hpp"
#include "tools/archive/framing/record.hpp"

namespace escpipe::archive {

/// Each byte of an archive is in one piece.
struct Piece {
  enum class Kind {
    /// A whole record, or else its headers and the first `max_header_size` bytes of its block.
    record,
    /// Where bytes start that are no sound record.
    damage,
    /// Damaged members that have given no bytes. Each has presumably held a record.
    lost_members,
    /// Bytes that were passed on have proved false, which ends the run whatever the policy.
    fatal,
    /// More of the record or the damage before it.
    more,
    /// The line ends after a record that came in several pieces.
    trailer,
  };

  Kind kind;
  std::uint64_t offset = 0;
  std::size_t size = 0;
  /// What is wrong, for `damage`, `lost_members` and `fatal`.
  std::optional<records::RecordError> fault;
  /// For a `record` that is not whole: how many line ends its writer has been putting after one.
  std::size_t usual_line_ends = 0;
  /// For a whole `record`, unless it shares a compressed member with another.
  std::optional<io::StoredRange> stored;
  /// How many bad records the `fault` stands for.
  std::uint64_t bad_records = 1;

  std::string_view bytes_in(const parallel::Block& block) const {
    return block.bytes.substr(offset - block.offset, size);
  }
};

/// What a block that an `ArchiveCutter` made consists of.
inline const std::vector<Piece>& pieces_of(const parallel::Block& block) {
  return std::any_cast<const std::vector<Piece>&>(block.note);
}

class ArchiveCutter {
 public:
  /// Is shown the start of a long record. Unless that must be held, it comes in several pieces.
  using MustHold = std::function<bool(const Record&)>;

  struct Options {
    /// No block of more bytes is held.
    std::size_t max_record;
    MustHold must_hold;
    /// The pieces of damage are written too.
    bool copies_damage = false;
  };

  /// `log` is that of the source whose bytes are cut.
  ArchiveCutter(const Syntax& syntax, io::MemberLog& log, Options options);

  /// Throws `RecordError` for a record that proves broken after a piece of it was passed on.
  parallel::Cut cut(const parallel::Pending& pending);

  /// At the end: throws the first fault if nothing began as a record does. To keep or skip a whole
  /// file of another kind would hide the mistake.
  void refuse_other_file(const records::Ledger& ledger) const {
    if (!has_met_record_ && ledger.first_fault) throw *ledger.first_fault;
  }

  /// At the end: whether the input was cut off inside a record or a compressed member.
  bool ends_early() const { return ends_inside_record_ || log_.ends_early; }

 private:
  /// The bytes from the last piece to the next gap, or to the end of those at hand.
  struct Stretch {
    std::string_view bytes;
    std::uint64_t offset;
    /// No more will follow them without a break.
    bool closed;
    /// Null unless a gap closes them.
    const io::Gap* gap;
  };

  /// A record that is being passed on in pieces.
  struct Streamed {
    std::uint64_t offset;
    std::uint64_t block_bytes_left;
  };

  Stretch stretch_after(std::size_t taken, const parallel::Pending& pending) const;

  // Each gives nothing if it takes more bytes to tell.
  std::optional<Piece> next_piece(const Stretch& stretch, bool starts_block);
  std::optional<Piece> next_record(const Stretch& stretch, bool starts_block);
  std::optional<Piece> more_of_record(const Stretch& stretch);
  std::optional<Piece> more_of_damage(const Stretch& stretch);

  Piece start_streaming(const Record& record);
  Piece start_damage(const Stretch& stretch, std::string cause);
  Piece take_gap();

  bool has_spoilt_output(const io::Gap& gap) const;
  bool must_hold(const Record& record) const;
  bool holds_record(std::string_view block) const;
  bool ends_record(std::string_view block, std::string_view after_block, const Stretch& stretch);

  const Syntax& syntax_;
  io::MemberLog& log_;
  Options options_;

  /// Those that are in no block yet.
  std::vector<Piece> pieces_;
  std::optional<Streamed> streamed_;
  bool in_damage_ = false;
  bool has_met_record_ = false;
  bool ends_inside_record_ = false;
  /// The end of the last piece that is written, or from which something is.
  std::uint64_t written_end_ = 0;
  /// The last record needs this many line ends: the standard's, unless the writer puts fewer.
  std::ptrdiff_t usual_line_ends_;
};

}  // namespace escpipe::archive
