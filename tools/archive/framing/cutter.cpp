#include "tools/archive/framing/cutter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace escpipe::archive {
namespace {

using records::BadRecord;
using records::Place;
using records::RecordError;

constexpr const char* truncated = "the archive is truncated";

}  // namespace

ArchiveCutter::ArchiveCutter(const Syntax& syntax, io::MemberLog& log, Options options)
    : syntax_(syntax),
      log_(log),
      options_(std::move(options)),
      usual_line_ends_(syntax.line_ends_at_end) {}

parallel::Cut ArchiveCutter::cut(const parallel::Pending& pending) {
  std::size_t taken = 0;
  while (std::optional<Piece> piece = next_piece(stretch_after(taken, pending), taken == 0)) {
    taken += piece->size;
    const bool is_written = piece->kind == Piece::Kind::record || options_.copies_damage;
    if (is_written && piece->size > 0) written_end_ = pending.offset + taken;
    log_.forget_members_before(pending.offset + taken);
    pieces_.push_back(std::move(*piece));
    // What follows need not wait for the same worker.
    if (pieces_.back().kind == Piece::Kind::trailer && !pending.last) break;
  }
  if (taken == 0 && !pending.last) return {};
  return {.size = taken, .open = streamed_ || in_damage_, .note = std::exchange(pieces_, {})};
}

ArchiveCutter::Stretch ArchiveCutter::stretch_after(std::size_t taken,
                                                    const parallel::Pending& pending) const {
  Stretch stretch{pending.bytes.substr(taken), pending.offset + taken, pending.last, nullptr};
  if (log_.gaps.empty()) return stretch;
  const io::Gap& gap = log_.gaps.front();
  if (gap.offset - stretch.offset > stretch.bytes.size()) return stretch;
  return {stretch.bytes.substr(0, gap.offset - stretch.offset), stretch.offset, true, &gap};
}

std::optional<Piece> ArchiveCutter::next_piece(const Stretch& stretch, bool starts_block) {
  if (in_damage_) return more_of_damage(stretch);
  try {
    if (streamed_) return more_of_record(stretch);
    if (stretch.bytes.empty()) return stretch.gap ? std::optional(take_gap()) : std::nullopt;
    std::optional<Piece> piece = next_record(stretch, starts_block);
    if (piece) {
      has_met_record_ = true;
      // What seemed to be the end was a wrong length.
      ends_inside_record_ = false;
    }
    return piece;
  } catch (const BadRecord& bad) {
    const std::uint64_t offset = streamed_ ? streamed_->offset : stretch.offset;
    const bool is_truncated = bad.problem.text == std::string_view(truncated);
    ends_inside_record_ |= is_truncated && !stretch.gap;
    std::string cause = is_truncated && stretch.gap ? stretch.gap->cause : bad.problem.text;
    if (streamed_) throw RecordError(Place::byte(offset), {std::move(cause)});
    return start_damage(stretch, std::move(cause));
  }
}

std::optional<Piece> ArchiveCutter::next_record(const Stretch& stretch, bool starts_block) {
  const std::optional<Record> record = syntax_.read(stretch.bytes, stretch.offset);
  if (record && record->block.size() > max_header_size && !must_hold(*record)) {
    // In a block of its own, it holds up no other record.
    return starts_block ? std::optional(start_streaming(*record)) : std::nullopt;
  }
  if (!record || !record->has_whole_block()) {
    if (stretch.closed) throw BadRecord(truncated);
    return std::nullopt;
  }
  const std::size_t block_end = record->size() - record->trailer.size();
  if (!ends_record(record->block, stretch.bytes.substr(block_end), stretch)) return std::nullopt;
  const std::uint64_t start = stretch.offset;
  return Piece{.kind = Piece::Kind::record,
               .offset = start,
               .size = record->size(),
               .stored = log_.stored_range(start, start + block_end, start + record->size())};
}

/// Also a record whose length may be wrong, if there is a use in going on after it.
bool ArchiveCutter::must_hold(const Record& record) const {
  if (record.length > options_.max_record) return false;
  return options_.must_hold(record) ||
         (log_.goes_on() && holds_record(record.block.substr(0, max_header_size)));
}

bool ArchiveCutter::holds_record(std::string_view block) const {
  return find_record(syntax_, block).verdict == Verdict::yes;
}

/// False if it takes more bytes to tell. Throws `BadRecord` if the record does not end there.
bool ArchiveCutter::ends_record(std::string_view block, std::string_view after_block,
                                const Stretch& stretch) {
  const std::string_view trailer = leading_line_ends(after_block);
  if (trailer.size() > max_header_size) throw BadRecord("over 1 MiB of empty lines end it");
  const std::ptrdiff_t line_ends = std::ranges::count(trailer, '\n');
  const std::string_view next = after_block.substr(trailer.size());
  if (next.empty()) {
    if (!stretch.closed) return false;
    const bool in_damaged_member = stretch.gap && stretch.gap->member_start < stretch.gap->offset;
    if (in_damaged_member || line_ends < usual_line_ends_) throw BadRecord(truncated);
    return true;
  }

  const Verdict verdict = syntax_.starts_record(next);
  if (verdict == Verdict::needs_more && !stretch.closed) return false;
  // A length that is too great can end on an empty line of a later record.
  if (verdict == Verdict::no && (line_ends < syntax_.line_ends_between || holds_record(block))) {
    throw BadRecord("it does not end where its Content-Length says");
  }
  usual_line_ends_ = std::min(line_ends, syntax_.line_ends_at_end);
  return true;
}

Piece ArchiveCutter::start_streaming(const Record& record) {
  streamed_ = {record.offset, record.length - max_header_size};
  return {.kind = Piece::Kind::record,
          .offset = record.offset,
          .size = record.headers.text().size() + max_header_size,
          .usual_line_ends = static_cast<std::size_t>(usual_line_ends_)};
}

std::optional<Piece> ArchiveCutter::more_of_record(const Stretch& stretch) {
  std::uint64_t& left = streamed_->block_bytes_left;
  if (left == 0) {
    if (!ends_record({}, stretch.bytes, stretch)) return std::nullopt;
    streamed_.reset();
    return Piece{Piece::Kind::trailer, stretch.offset, leading_line_ends(stretch.bytes).size()};
  }
  if (stretch.closed && left > stretch.bytes.size()) throw BadRecord(truncated);
  if (stretch.bytes.empty()) return std::nullopt;
  const std::size_t size = std::min<std::uint64_t>(left, stretch.bytes.size());
  left -= size;
  return Piece{Piece::Kind::more, stretch.offset, size};
}

/// While damage lasts, its latest byte is left untaken, and the search goes on after that.
Piece ArchiveCutter::start_damage(const Stretch& stretch, std::string cause) {
  std::size_t size = 0;
  if (syntax_.starts_record(stretch.bytes) == Verdict::yes) {
    has_met_record_ = true;
    // Of records that start within these headers, all but the last are cut short too. Trying each
    // would take quadratic time.
    const std::string_view headers = stretch.bytes.substr(0, syntax_.header_size(stretch.bytes));
    for (std::size_t position = 0;;) {
      const RecordStart next = find_record(syntax_, headers.substr(position));
      if (next.verdict != Verdict::yes) break;
      position += next.position;
      size = position - 1;
    }
  }
  in_damage_ = true;
  return {Piece::Kind::damage, stretch.offset, size,
          RecordError(Place::byte(stretch.offset), {std::move(cause)})};
}

std::optional<Piece> ArchiveCutter::more_of_damage(const Stretch& stretch) {
  const RecordStart next = find_record(syntax_, stretch.bytes);
  if (next.verdict != Verdict::yes && !stretch.closed) {
    if (next.position <= 1) return std::nullopt;
    return Piece{Piece::Kind::more, stretch.offset, next.position - 1};
  }
  in_damage_ = false;
  if (next.verdict == Verdict::yes) return Piece{Piece::Kind::more, stretch.offset, next.position};
  Piece rest{Piece::Kind::more, stretch.offset, stretch.bytes.size()};
  if (!stretch.gap) return rest;
  // The gap is left to `take_gap` if it is fatal, or stands for more than this damage.
  io::Gap& gap = log_.gaps.front();
  const bool is_copied = options_.copies_damage && !stretch.bytes.empty();
  if (is_copied) written_end_ = gap.offset;
  if (!has_spoilt_output(gap) && --gap.members == 0) log_.gaps.pop_front();
  return rest;
}

bool ArchiveCutter::has_spoilt_output(const io::Gap& gap) const {
  return !gap.is_cut_off && written_end_ > gap.member_start;
}

Piece ArchiveCutter::take_gap() {
  const io::Gap gap = std::move(log_.gaps.front());
  log_.gaps.pop_front();
  if (has_spoilt_output(gap)) {
    const std::string cause = fmt::format(
        "{}; it is too long to be checked first, so what was written from it may be wrong",
        gap.cause);
    return {Piece::Kind::fatal, gap.offset, 0, RecordError(Place{}, {cause})};
  }
  return {.kind = Piece::Kind::lost_members,
          .offset = gap.offset,
          .fault = log_.goes_on() || !gap.is_cut_off
                       ? RecordError(Place::byte(gap.offset), {gap.cause})
                       : RecordError(Place{}, {fmt::format("between records, at byte {}: {}",
                                                           gap.offset, gap.cause)}),
          .bad_records = gap.members};
}

}  // namespace escpipe::archive
