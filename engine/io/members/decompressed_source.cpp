#include "engine/io/members/decompressed_source.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <string>
#include <utility>

namespace escpipe::io {
namespace {

/// A member that was cut short is read on into the next, for up to a block of its format.
constexpr std::uint64_t max_overrun = StoredWindow::look_back;

Compression detect_compression(PeekingSource& source) {
  for (const CompressionFormat& format : compression_formats()) {
    for (const Magic& magic : format.magics) {
      if (source.starts_with(magic)) return format.compression;
    }
  }
  if (source.starts_with("PK\x03\x04")) {
    throw IoError(IoError::Kind::other_archive,
                  "this is zip data, which is not read as a stream; pipe it in with unzip -p FILE");
  }
  return Compression::none;
}

}  // namespace

DecompressedSource::DecompressedSource(Source& inner)
    : stored_(inner),
      compression_(detect_compression(stored_)),
      decompressor_(make_decompressor(compression_)),
      window_(stored_, compression_) {}

std::shared_ptr<MemberLog> DecompressedSource::log_members(bool goes_on) {
  log_ = std::make_shared<MemberLog>(decompressor_ != nullptr, goes_on);
  return log_;
}

std::size_t DecompressedSource::read(std::span<char> into) {
  if (!decompressor_) return stored_.read(into);
  std::size_t size = 0;
  while (size < into.size() && has_more(size == 0)) {
    const std::size_t copied = unread_.copy(into.data() + size, into.size() - size);
    unread_.remove_prefix(copied);
    size += copied;
  }
  if (size > 0 || status_ != Status::error) return size;
  if (decompressor_->out_of_memory()) throw std::bad_alloc();
  throw decompressor_->failure();
}

// Input at hand does not mean output at hand, so the only way to know is to make some.
bool DecompressedSource::ready() {
  if (!decompressor_) return stored_.ready();
  return has_more(false) || status_ != Status::need_input || window_.has_failed();
}

/// Decompresses until there are unread bytes. False at the end, after an error, and if it would
/// have to wait but may not.
bool DecompressedSource::has_more(bool may_wait) {
  while (unread_.empty()) {
    if (status_ == Status::done || status_ == Status::error) return false;
    const std::uint64_t offset = decompressor_->offset();
    window_.advance_to(offset);
    if (status_ == Status::need_input && offset == window_.end() && !window_.has_ended()) {
      if (!may_wait) return false;
      window_.wait_for_more();
      continue;
    }
    const auto member = decompressor_->inside_member() ? std::nullopt : window_.member_at(offset);
    if (!member) {
      decompress_piece();
      continue;
    }
    decompressor_->move_to(offset + member->stored_size);
    give_out(member->plain);
    end_member(offset);
  }
  return true;
}

void DecompressedSource::decompress_piece() {
  if (!holds_member_) plain_.clear();
  const std::string_view in = window_.bytes_at(decompressor_->offset());
  const Step step = decompressor_->step_in_member(in, plain_.room(plain_piece_size),
                                                  in.empty() && window_.has_ended());
  plain_.commit(step.produced);
  status_ = step.status;
  holds_member_ = log_ && given_out_ == member_start_ && plain_.size() <= max_held_member;

  if (status_ == Status::error) {
    if (log_ && decompressor_->error().kind != ErrorKind::limit_exceeded) return note_damage();
  } else if (!decompressor_->inside_member()) {
    holds_member_ = false;
    give_out(plain_.view());
    end_member(decompressor_->member_start());
    return window_.use_dictionary(decompressor_->dictionary());
  }
  if (!holds_member_) give_out(plain_.view());
}

void DecompressedSource::give_out(std::string_view plain) {
  unread_ = plain;
  given_out_ += plain.size();
  if (!plain.empty()) in_damage_ = false;
}

void DecompressedSource::end_member(std::uint64_t stored_start) {
  const std::uint64_t start = std::exchange(member_start_, given_out_);
  if (!log_ || start == given_out_) return;
  log_->add_member({stored_start, decompressor_->offset() - stored_start}, start, given_out_);
}

void DecompressedSource::note_damage() {
  const bool is_cut_off = decompressor_->ran_out_of_input() && is_last_member();
  log_->ends_early |= is_cut_off;
  if (!std::exchange(holds_member_, false) || is_cut_off) give_out(plain_.view());

  // The search for the next member makes false starts, which seldom give a byte.
  if (!std::exchange(in_damage_, true) || !plain_.empty()) {
    if (!log_->gaps.empty() && log_->gaps.back().offset == given_out_) {
      ++log_->gaps.back().members;
    } else {
      log_->gaps.push_back(
          {given_out_, member_start_, decompressor_->failure().what(), is_cut_off});
    }
  }
  member_start_ = given_out_;
  status_ = log_->goes_on() ? Status::need_output : Status::done;
  if (log_->goes_on()) leave_member();
}

/// For a member that has run to the end of the input. If a sound one ends there too, then damage
/// has hidden this one's end, and what it gave cannot be trusted.
bool DecompressedSource::is_last_member() {
  if (!final_member_) {
    const std::uint64_t end = window_.end();
    const std::uint64_t start = end - std::min(end - decompressor_->member_start(), max_overrun);
    std::string tail;
    while (start + tail.size() < end) tail += window_.bytes_at(start + tail.size());

    const std::unique_ptr<Decompressor> searcher = make_decompressor(compression_);
    searcher->use_dictionary(decompressor_->dictionary());
    FoundMembers found;
    if (!tail.empty()) {
      find_members(*searcher, std::array{std::string_view(tail).substr(1)}, start + 1, found);
    }
    const StoredRange last = found.members.empty() ? StoredRange{} : found.members.back().stored;
    final_member_ = last.offset + last.length == end ? last.offset : 0;
  }
  return *final_member_ <= decompressor_->member_start();
}

void DecompressedSource::leave_member() {
  const std::uint64_t offset = decompressor_->offset();
  furthest_damage_ = std::max(furthest_damage_, offset);
  const std::uint64_t earliest = std::max(
      decompressor_->member_start(), furthest_damage_ - std::min(furthest_damage_, max_overrun));
  // Reading again no more than was read once keeps the time linear, whatever the damage.
  const std::uint64_t restart = bytes_read_again_ <= offset + max_overrun ? earliest : offset;
  bytes_read_again_ += offset - restart;
  decompressor_->search_from(restart);
}

std::shared_ptr<MemberLog> log_members_of(Source& source, bool goes_on) {
  auto* const decompressed = dynamic_cast<DecompressedSource*>(&source);
  return decompressed ? decompressed->log_members(goes_on)
                      : std::make_shared<MemberLog>(false, goes_on);
}

}  // namespace escpipe::io
