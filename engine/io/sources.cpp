#include "engine/io/sources.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <utility>

namespace escpipe::io {
namespace {

constexpr std::size_t input_size = 256 * 1024;
constexpr std::size_t look_ahead = 256;
/// A member that was cut short is read on into the next, for up to a block of its format.
constexpr std::size_t max_overrun = 128 * 1024;

std::size_t move_out(std::string& from, std::span<char> into) {
  const std::size_t size = from.copy(into.data(), into.size());
  from.erase(0, size);
  return size;
}

Compression detect_compression(PeekingSource& source) {
  for (const CompressionFormat& format : compression_formats()) {
    for (const Magic& magic : format.magics) {
      if (source.starts_with(magic)) return format.compression;
    }
  }
  if (source.starts_with("PK\x03\x04")) {
    throw IoError(IoError::Kind::other_archive,
                  "this is zip data, which escpipe does not read; pipe it in with unzip -p FILE "
                  "(for a WACZ file, unzip -p FILE 'archive/*')");
  }
  return Compression::none;
}

}  // namespace

bool PeekingSource::starts_with(const Magic& magic) {
  while (ahead_.size() < magic.low.size()) {
    if (!magic.allows(ahead_) || !look_further()) return false;
  }
  return magic.allows(ahead_);
}

std::string_view PeekingSource::at_hand(std::size_t size) {
  while (ahead_.size() < size && (ahead_.empty() || inner_.ready()) && look_further()) continue;
  return std::string_view(ahead_).substr(0, size);
}

/// False if no more bytes follow those that are held.
bool PeekingSource::look_further() {
  if (damage_) return false;
  try {
    std::array<char, look_ahead> bytes;
    const std::size_t size = inner_.read(bytes);
    ahead_.append(bytes.data(), size);
    return size > 0;
  } catch (const IoError& error) {
    if (error.kind() != IoError::Kind::damaged_data) throw;
    damage_ = std::current_exception();
    return false;
  }
}

bool PeekingSource::skip(std::string_view prefix) {
  if (!starts_with(prefix)) return false;
  ahead_.erase(0, prefix.size());
  return true;
}

std::size_t PeekingSource::read(std::span<char> into) {
  if (!ahead_.empty()) return move_out(ahead_, into);
  if (damage_) std::rethrow_exception(std::exchange(damage_, nullptr));
  return inner_.read(into);
}

bool PeekingSource::ready() { return !ahead_.empty() || damage_ || inner_.ready(); }

FilteredSource::FilteredSource(Source& inner, std::unique_ptr<Filter> filter, Explain explain)
    : inner_(inner), filter_(std::move(filter)), explain_(std::move(explain)) {}

std::size_t FilteredSource::read(std::span<char> into) {
  std::size_t size = move_out(ahead_, into);
  while (size < into.size() && !over() && (size == 0 || !starved())) {
    size += step(into.subspan(size));
  }
  if (size == 0 && status_ == Status::error) throw explain_(filter_->error());
  return size;
}

// Input at hand does not mean output at hand, so the only way to know is to make some.
bool FilteredSource::ready() {
  while (ahead_.empty() && !over()) {
    if (starved() && !inner_.ready()) return false;
    std::array<char, look_ahead> bytes;
    ahead_.assign(bytes.data(), step(bytes));
  }
  return true;
}

std::size_t FilteredSource::go_back(std::size_t size) {
  const std::size_t consumed = input_.size() - unread_.size();
  size = std::min(size, consumed);
  unread_ = input_.view().substr(consumed - size);
  status_ = Status::need_output;
  return size;
}

std::size_t FilteredSource::step(std::span<char> into) {
  if (starved()) {
    input_.keep_last(remembered_);
    const std::span<char> room = input_.room(input_size);
    unread_ = {room.data(), inner_.read(room)};
    input_.commit(unread_.size());
    inner_ended_ = unread_.empty();
  }
  const Step result = filter_->step(unread_, into, inner_ended_);
  unread_.remove_prefix(result.consumed);
  status_ = result.status;
  return result.produced;
}

DecompressedSource::DecompressedSource(Source& inner)
    : stored_(inner), compression_(detect_compression(stored_)) {
  if (compression_ == Compression::none) return;
  std::unique_ptr<Decompressor> decompressor = make_decompressor(compression_);
  decompressor_ = decompressor.get();
  const auto explain = [failed = decompressor_](const Error&) {
    if (failed->out_of_memory()) throw std::bad_alloc();
    return failed->failure();
  };
  plain_ = std::make_unique<FilteredSource>(stored_, std::move(decompressor), explain);
}

void DecompressedSource::survive_damage(Decompressor::MemberWatcher on_member) {
  if (!plain_) return;
  survives_damage_ = true;
  plain_->remember(max_overrun);
  decompressor_->watch_members(std::move(on_member));
}

std::size_t DecompressedSource::read(std::span<char> into) {
  if (!plain_) return stored_.read(into);
  for (;;) {
    try {
      const std::size_t size = plain_->read(into);
      in_damage_ = false;
      return size;
    } catch (const IoError& error) {
      if (!survives_damage_ || error.kind() != IoError::Kind::damaged_data) throw;
      leave_member();
      if (!std::exchange(in_damage_, true)) throw;
    }
  }
}

void DecompressedSource::leave_member() {
  const std::uint64_t offset = decompressor_->error().offset;
  // Reading again no more than was read once keeps the time linear, whatever the damage.
  const bool affordable = bytes_read_again_ <= offset + max_overrun;
  const std::uint64_t overrun =
      std::min<std::uint64_t>(offset - decompressor_->member_start(), max_overrun);
  const std::size_t size = plain_->go_back(affordable ? overrun : 0);
  bytes_read_again_ += size;
  decompressor_->resume_at(offset - size);
}

}  // namespace escpipe::io
