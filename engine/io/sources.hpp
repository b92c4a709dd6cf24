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

/// Lets its user look at the first bytes before reading them.
class PeekingSource final : public Source {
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

 private:
  bool look_further();

  Source& inner_;
  std::string ahead_;
  /// Damage that was met while looking ahead. It is for `read` to report, in its place.
  std::exception_ptr damage_;
};

/// The bytes of another source, through a filter.
class FilteredSource final : public Source {
 public:
  /// Turns the filter's error into the exception that follows the bytes before it.
  using Explain = std::function<IoError(const Error&)>;

  FilteredSource(Source& inner, std::unique_ptr<Filter> filter, Explain explain);

  std::size_t read(std::span<char> into) override;
  bool ready() override;

  /// From now on, keeps at least `size` bytes that the filter has consumed, for `go_back`.
  void remember(std::size_t size) { remembered_ = size; }

  /// Goes on after an error, by offering the filter its last `size` bytes again, or as many as are
  /// kept. Returns how many that is.
  std::size_t go_back(std::size_t size);

 private:
  bool starved() const { return status_ == Status::need_input && !inner_ended_; }
  bool over() const { return status_ == Status::done || status_ == Status::error; }
  std::size_t step(std::span<char> into);

  Source& inner_;
  std::unique_ptr<Filter> filter_;
  Explain explain_;
  std::size_t remembered_ = 0;
  Buffer input_;
  /// The end of `input_`.
  std::string_view unread_;
  /// What `ready` had to filter in order to know.
  std::string ahead_;
  Status status_ = Status::need_input;
  bool inner_ended_ = false;
};

/// The bytes of another source, decompressed if they start with the magic bytes of a compression.
/// Errors name the offset in the compressed bytes, and that of the member.
class DecompressedSource final : public Source {
 public:
  /// Reads the first bytes. Throws `IoError` for a kind of archive that it knows but cannot read.
  explicit DecompressedSource(Source& inner);

  Compression compression() const { return compression_; }

  /// From now on, a read that throws for `damaged_data` is not the last: the next one goes on at
  /// the next member that gives any bytes.
  void survive_damage(Decompressor::MemberWatcher on_member = {});

  std::size_t read(std::span<char> into) override;
  bool ready() override { return plain_ ? plain_->ready() : stored_.ready(); }

 private:
  void leave_member();

  PeekingSource stored_;
  Compression compression_;
  /// These two are null without compression. The second owns the first.
  Decompressor* decompressor_ = nullptr;
  std::unique_ptr<FilteredSource> plain_;

  bool survives_damage_ = false;
  /// Damage has been reported, and no byte has come since.
  bool in_damage_ = false;
  std::uint64_t bytes_read_again_ = 0;
};

}  // namespace escpipe::io
