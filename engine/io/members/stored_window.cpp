#include "engine/io/members/stored_window.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "engine/io/spares.hpp"

namespace escpipe::io {
namespace {

/// A helper follows a member through this many chunks after the one that it starts in.
constexpr std::size_t chunks_followed = 4;
/// With a second task each, a thread that finishes early need not wait for the reader.
constexpr std::size_t tasks_per_thread = 2;

}  // namespace

void StoredWindow::advance_to(std::uint64_t offset) {
  while ((first_chunk_ + 1) * stored_chunk_size + look_back <= offset) drop_first_chunk();

  const std::uint64_t next_chunk = offset / stored_chunk_size + 1;
  {
    const Lock lock(mutex_);
    next_task_ = std::max(next_task_, next_chunk);
  }
  const std::size_t helpers = helpers_;
  const std::size_t ahead = helpers == 0 ? 0 : tasks_per_thread * (helpers + 1) + chunks_followed;
  try {
    while (!has_ended_ && !failure_ && whole_chunks_ < next_chunk + ahead && stored_.ready()) {
      read_once();
    }
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
}

void StoredWindow::wait_for_more() {
  if (failure_) std::rethrow_exception(failure_);
  read_once();
}

void StoredWindow::read_once() {
  if (first_chunk_ + chunks_.size() == whole_chunks_) {
    const Lock lock(mutex_);
    chunks_.push_back({.stored = take_last(spare_stored_)});
  }
  Buffer& bytes = chunks_.back().stored;
  const std::size_t size = stored_.read(bytes.room(stored_chunk_size - bytes.size()));
  bytes.commit(size);
  end_ += size;
  has_ended_ = size == 0;
  if (!has_ended_ && bytes.size() < stored_chunk_size) return;

  const Lock lock(mutex_);
  ++whole_chunks_;
  all_chunks_whole_ = has_ended_;
}

void StoredWindow::drop_first_chunk() {
  Lock lock(mutex_);
  Chunk& chunk = chunks_.front();
  task_done_.wait(lock, [&] { return !chunk.is_busy; });
  chunk.stored.clear();
  chunk.found.plain.clear();
  spare_stored_.push_back(std::move(chunk.stored));
  if (chunk.found.plain.capacity() > 0) spare_plain_.push_back(std::move(chunk.found.plain));
  chunks_.pop_front();
  next_task_ = std::max(next_task_, ++first_chunk_);
}

std::string_view StoredWindow::bytes_at(std::uint64_t offset) const {
  if (offset == end_) return "";
  const Chunk& chunk = chunks_[offset / stored_chunk_size - first_chunk_];
  return chunk.stored.view().substr(offset % stored_chunk_size);
}

std::optional<StoredWindow::Member> StoredWindow::member_at(std::uint64_t offset) {
  if (helpers_ == 0 || offset == end_) return std::nullopt;
  Lock lock(mutex_);
  const Chunk& chunk = chunks_[offset / stored_chunk_size - first_chunk_];
  while (chunk.is_busy && has_task(lock)) do_task(lock);
  task_done_.wait(lock, [&] { return !chunk.is_busy; });
  if (chunk.dictionary != dictionaries_) return std::nullopt;

  const auto& [members, plain] = chunk.found;
  const auto found = std::ranges::partition_point(
      members, [&](const FoundMembers::Member& member) { return member.stored.offset < offset; });
  if (found == members.end() || found->stored.offset != offset) return std::nullopt;
  return Member{found->stored.length, plain.view().substr(found->start, found->size)};
}

void StoredWindow::use_dictionary(const Decompressor::Dictionary& dictionary) {
  if (dictionary == dictionary_) return;
  const Lock lock(mutex_);
  dictionary_ = dictionary;
  ++dictionaries_;
}

bool StoredWindow::has_task() { return has_task(Lock(mutex_)); }

bool StoredWindow::has_task(const Lock& /*lock*/) const {
  return next_task_ + (all_chunks_whole_ ? 0 : chunks_followed) < whole_chunks_;
}

void StoredWindow::do_task() noexcept {
  Lock lock(mutex_);
  if (has_task(lock)) do_task(lock);
}

void StoredWindow::do_task(Lock& lock) noexcept {
  const std::uint64_t number = next_task_++;
  std::array<std::string_view, 1 + chunks_followed> views;
  const std::size_t count = std::min<std::uint64_t>(views.size(), whole_chunks_ - number);
  for (std::size_t i = 0; i < count; ++i) {
    views[i] = chunks_[number + i - first_chunk_].stored.view();
  }
  Chunk& chunk = chunks_[number - first_chunk_];
  chunk.is_busy = true;
  chunk.dictionary = dictionaries_;
  chunk.found.plain = take_last(spare_plain_);
  std::unique_ptr<Decompressor> decompressor = take_last(spare_decompressors_);
  const Decompressor::Dictionary dictionary = dictionary_;

  lock.unlock();
  try {
    if (!decompressor) decompressor = make_decompressor(compression_);
    decompressor->use_dictionary(dictionary);
    find_members(*decompressor, std::span(views).first(count), number * stored_chunk_size,
                 chunk.found);
    lock.lock();
    spare_decompressors_.push_back(std::move(decompressor));
    // Members that are too long would otherwise leave each chunk a large buffer of nothing.
    if (chunk.found.members.empty()) spare_plain_.push_back(std::move(chunk.found.plain));
  } catch (const std::bad_alloc&) {
    // The reader does what is left undone.
    if (!lock) lock.lock();
  }
  chunk.is_busy = false;
  task_done_.notify_one();
}

}  // namespace escpipe::io
