// Files, pipes and terminals as sources and sinks.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <escpipe/io.hpp>

#include "engine/io/system.hpp"

namespace escpipe::io {

/// Its errors give the cause alone: the caller knows which input it is reading. A regular file
/// that has become shorter by the time that its end is reached is an error.
class FileSource final : public Source {
 public:
  explicit FileSource(const std::string& path) : FileSource(File::open_to_read(path)) {}
  explicit FileSource(StandardStream stream) : FileSource(File(stream)) {}

  std::size_t read(std::span<char> into) override;
  bool ready() override { return regular_ || ended_ || file_.ready(); }

  /// For a regular file. Several threads may call it at once.
  std::size_t read_at(std::uint64_t offset, std::span<char> into) const;

  /// The file as it was when it was opened, if it is a regular one.
  const std::optional<RegularFile>& regular() const { return regular_; }

 private:
  explicit FileSource(File file);

  void check_end() const;

  File file_;
  std::optional<RegularFile> regular_;
  /// A terminal can be read again after its end, and would wait.
  bool ended_ = false;
};

/// The error for a file that ends before it should.
IoError shrunk_file_error();

/// A regular file that several threads read at once, each where it likes.
class SharedFile {
 public:
  SharedFile(const FileSource& file, std::atomic<std::uint64_t>& count)
      : file_(file), count_(count) {}

  std::size_t peek_at(std::uint64_t offset, std::span<char> into) const {
    return file_.read_at(offset, into);
  }

  /// The same, and adds the bytes to the count.
  std::size_t read_at(std::uint64_t offset, std::span<char> into) const;

 private:
  const FileSource& file_;
  std::atomic<std::uint64_t>& count_;
};

/// The error that says "cannot write NAME: CAUSE".
IoError write_error(std::string_view name, std::string_view cause,
                    IoError::Kind kind = IoError::Kind::cannot_write);

/// Writes, unbuffered, to standard output or standard error.
class FileSink final : public Sink {
 public:
  explicit FileSink(StandardStream stream);

  void write(std::string_view bytes) override;

 private:
  File file_;
  std::string_view name_;
};

}  // namespace escpipe::io
