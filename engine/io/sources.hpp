// Sources that read from another source, which must outlive them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <escpipe/filter.hpp>
#include <escpipe/io.hpp>

#include "engine/io/buffer.hpp"
#include "engine/io/compression.hpp"

namespace escpipe::io {

/// Bytes that can be read in any order, as those of a regular file can.
struct RandomAccess {
  std::uint64_t size = 0;
  /// As `Source::read`, from the offset.
  std::function<std::size_t(std::uint64_t, std::span<char>)> read_at;
};

/// Work that other threads can do for a source, before its reader needs the result. Any number of
/// threads may call these functions, also during a read. None of them waits for input.
class ReadAhead {
 public:
  virtual ~ReadAhead() = default;

  /// How many threads there are beside the reader's. It makes tasks for that many.
  virtual void set_helpers(std::size_t count) = 0;
  /// Only a read can turn it true.
  virtual bool has_task() = 0;
  /// Does nothing if another thread has taken the last task.
  virtual void do_task() noexcept = 0;
};

/// A source that may have such work, or reads from one that may.
class LayeredSource : public Source {
 public:
  /// Null if there is none.
  virtual ReadAhead* read_ahead() = 0;
};

ReadAhead* read_ahead_of(Source& source);

/// Lets its user look at the first bytes before reading them.
class PeekingSource final : public LayeredSource {
 public:
  explicit PeekingSource(Source& inner) : inner_(inner) {}

  /// Reads no further than it takes to tell, so an idle pipe is not kept waiting.
  bool starts_with(const Magic& magic);
  bool starts_with(std::string_view prefix) { return starts_with(Magic{prefix}); }

  /// Up to `size` of the first bytes: those that come without waiting for more than one.
  std::string_view at_hand(std::size_t size);

  /// Drops `prefix` if the bytes start with it.
  bool skip(std::string_view prefix);

  std::size_t read(std::span<char> into) override;
  bool ready() override;
  ReadAhead* read_ahead() override { return read_ahead_of(inner_); }

 private:
  bool look_further();

  Source& inner_;
  std::string ahead_;
  /// Damage that was met while looking ahead. It is for `read` to report, in its place.
  std::exception_ptr damage_;
};

/// The bytes of another source, through a filter.
class FilteredSource final : public LayeredSource {
 public:
  /// Turns the filter's error into the exception that follows the bytes before it.
  using Explain = std::function<IoError(const Error&)>;

  FilteredSource(Source& inner, std::unique_ptr<Filter> filter, Explain explain);

  std::size_t read(std::span<char> into) override;
  bool ready() override;
  ReadAhead* read_ahead() override { return read_ahead_of(inner_); }

 private:
  bool starved() const { return status_ == Status::need_input && !inner_ended_; }
  bool over() const { return status_ == Status::done || status_ == Status::error; }
  std::size_t step(std::span<char> into);

  Source& inner_;
  std::unique_ptr<Filter> filter_;
  Explain explain_;
  Buffer input_;
  /// In the room of `input_`.
  std::string_view unread_;
  /// What `ready` had to filter in order to know.
  std::string ahead_;
  Status status_ = Status::need_input;
  bool inner_ended_ = false;
};

}  // namespace escpipe::io
