// Sources that read from another source, which must outlive them.
#pragma once

#include <cstddef>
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
  bool starts_with(std::string_view prefix);

  /// Drops `prefix` if the bytes start with it.
  bool skip(std::string_view prefix);

  std::size_t read(std::span<char> into) override;
  bool ready() override;

 private:
  Source& inner_;
  std::string ahead_;
};

/// The bytes of another source, through a filter.
class FilteredSource final : public Source {
 public:
  /// Words the filter's error, for the `IoError` that follows the bytes before it.
  using Describe = std::function<std::string(const Error&)>;

  FilteredSource(Source& inner, std::unique_ptr<Filter> filter, Describe describe);

  std::size_t read(std::span<char> into) override;
  bool ready() override;

 private:
  bool starved() const { return status_ == Status::need_input && !inner_ended_; }
  bool over() const { return status_ == Status::done || status_ == Status::error; }
  std::size_t step(std::span<char> into);

  Source& inner_;
  std::unique_ptr<Filter> filter_;
  Describe describe_;
  Buffer input_;
  std::string_view unread_;
  /// What `ready` had to filter in order to know.
  std::string ahead_;
  Status status_ = Status::need_input;
  bool inner_ended_ = false;
};

/// The bytes of another source, decompressed if they start with the magic bytes of gzip or zstd.
/// Errors name the offset in the compressed bytes, and that of the member.
class DecompressedSource final : public Source {
 public:
  /// Reads the first bytes. Throws `IoError` for a format that it knows but cannot read.
  explicit DecompressedSource(Source& inner);

  Compression compression() const { return compression_; }

  std::size_t read(std::span<char> into) override { return plain().read(into); }
  bool ready() override { return plain().ready(); }

 private:
  Source& plain() { return decompressed_ ? *decompressed_ : stored_; }

  PeekingSource stored_;
  Compression compression_;
  std::unique_ptr<Source> decompressed_;
};

}  // namespace escpipe::io
