#include "engine/io/sources.hpp"

#include <array>
#include <utility>

namespace escpipe::io {
namespace {

constexpr std::size_t input_size = 256 * 1024;
constexpr std::size_t look_ahead = 256;

std::size_t move_out(std::string& from, std::span<char> into) {
  const std::size_t size = from.copy(into.data(), into.size());
  from.erase(0, size);
  return size;
}

}  // namespace

ReadAhead* read_ahead_of(Source& source) {
  auto* const layered = dynamic_cast<LayeredSource*>(&source);
  return layered ? layered->read_ahead() : nullptr;
}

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

std::size_t FilteredSource::step(std::span<char> into) {
  if (starved()) {
    const std::span<char> room = input_.room(input_size);
    unread_ = {room.data(), inner_.read(room)};
    inner_ended_ = unread_.empty();
  }
  const Step result = filter_->step(unread_, into, inner_ended_);
  unread_.remove_prefix(result.consumed);
  status_ = result.status;
  return result.produced;
}

}  // namespace escpipe::io
