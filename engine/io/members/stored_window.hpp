// The compressed bytes around a reader's place, in which other threads decompress members ahead.
//
// The bytes are kept in chunks. A helper takes a chunk that the reader has not reached, and
// decompresses whatever members seem to start in it. Magic bytes also occur inside data, so the
// reader takes only a member that starts exactly where its last one ended. All else it decompresses
// itself: a member that is damaged or very long, and so every fault, is met in order.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include <escpipe/io.hpp>

#include "engine/io/members/member_search.hpp"
#include "engine/io/sources.hpp"

namespace escpipe::io {

/// Any thread may call the functions of `ReadAhead`. The others are the reader's.
class StoredWindow final : public ReadAhead {
 public:
  /// This many bytes before the furthest `advance_to` stay at hand.
  static constexpr std::size_t look_back = 128 * 1024;

  StoredWindow(Source& stored, Compression compression)
      : stored_(stored), compression_(compression) {}

  /// Reads on as far as is of use to a reader at `offset`, without waiting for an idle source.
  /// Views that were given out before end here.
  void advance_to(std::uint64_t offset);
  /// Reads once more, even if that waits. Throws if the source has failed.
  void wait_for_more();

  /// From `offset` to the end of its chunk, or of what has been read.
  std::string_view bytes_at(std::uint64_t offset) const;
  /// The bytes that have been read end here.
  std::uint64_t end() const { return end_; }
  bool has_ended() const { return has_ended_; }
  bool has_failed() const { return failure_ != nullptr; }

  struct Member {
    std::uint64_t stored_size;
    std::string_view plain;
  };

  /// The member at `offset`, if a helper has decompressed it or is about to.
  std::optional<Member> member_at(std::uint64_t offset);

  /// The dictionary of the members that follow. Work that was done with another is not used.
  void use_dictionary(const Decompressor::Dictionary& dictionary);

  void set_helpers(std::size_t count) override { helpers_ = count; }
  bool has_task() override;
  void do_task() noexcept override;

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Chunk {
    Buffer stored;
    FoundMembers found;
    /// What `dictionaries_` was when `found` was made.
    std::uint64_t dictionary = 0;
    /// A helper owns `found`, and reads this chunk and the next few.
    bool is_busy = false;
  };

  void read_once();
  void drop_first_chunk();
  bool has_task(const Lock& lock) const;
  void do_task(Lock& lock) noexcept;

  Source& stored_;
  const Compression compression_;
  std::atomic<std::size_t> helpers_ = 0;
  std::uint64_t end_ = 0;
  bool has_ended_ = false;
  /// The source's failure, kept until the reader has taken the bytes before it.
  std::exception_ptr failure_;
  std::vector<Buffer> spare_stored_;

  /// Guards all below. The reader may look without it at what no helper changes.
  std::mutex mutex_;
  std::condition_variable task_done_;
  /// Chunks are numbered from the start of the source.
  std::deque<Chunk> chunks_;
  std::uint64_t first_chunk_ = 0;
  std::uint64_t next_task_ = 0;
  /// The chunks before this one will grow no more.
  std::uint64_t whole_chunks_ = 0;
  bool all_chunks_whole_ = false;
  Decompressor::Dictionary dictionary_;
  std::uint64_t dictionaries_ = 0;
  std::vector<Buffer> spare_plain_;
  std::vector<std::unique_ptr<Decompressor>> spare_decompressors_;
};

}  // namespace escpipe::io
