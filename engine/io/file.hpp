// Files, pipes and terminals as sources and sinks.
#pragma once

#include <sys/stat.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <escpipe/io.hpp>

namespace escpipe::io {

/// Owns a file descriptor, or none if it is negative.
class Descriptor {
 public:
  explicit Descriptor(int descriptor = -1) : descriptor_(descriptor) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }

 private:
  int descriptor_;
};

/// A regular file, under whatever name.
struct RegularFile {
  dev_t device = 0;
  ino_t inode = 0;
  std::uint64_t size = 0;

  /// Nothing if there is no such file, or it is of another kind.
  static std::optional<RegularFile> at(const std::string& path);
  static std::optional<RegularFile> behind(int descriptor);

  friend bool operator==(const RegularFile& a, const RegularFile& b) {
    return a.device == b.device && a.inode == b.inode;
  }
};

/// Its errors give the cause alone: the caller knows which input it is reading.
class FileSource final : public Source {
 public:
  explicit FileSource(const std::string& path);
  /// Reads a descriptor that stays the caller's.
  explicit FileSource(int descriptor);

  std::size_t read(std::span<char> into) override;
  bool ready() override;

  int descriptor() const { return descriptor_; }

 private:
  explicit FileSource(Descriptor owned);

  Descriptor owned_;
  int descriptor_;
  bool regular_;
  /// A terminal can be read again after its end, and would wait.
  bool ended_ = false;
};

/// A regular file that several threads read at once, each where it likes. The descriptor stays the
/// caller's. Both calls return 0 at the end, and throw as `FileSource` does.
class SharedFile {
 public:
  SharedFile(int descriptor, std::atomic<std::uint64_t>& count)
      : descriptor_(descriptor), count_(count) {}

  std::size_t peek_at(std::uint64_t offset, std::span<char> into) const;

  /// The same, and adds the bytes to the count.
  std::size_t read_at(std::uint64_t offset, std::span<char> into) const;

 private:
  int descriptor_;
  std::atomic<std::uint64_t>& count_;
};

/// An output could not be written. The message names it.
class WriteError : public IoError {
 public:
  WriteError(std::string_view name, int error_number);

  /// The reader of a pipe has had enough.
  bool closed_pipe() const;

 private:
  int error_number_;
};

/// Writes, unbuffered, to a descriptor that stays the caller's.
class FileSink final : public Sink {
 public:
  FileSink(int descriptor, std::string name);

  void write(std::string_view bytes) override;

 private:
  int descriptor_;
  std::string name_;
};

}  // namespace escpipe::io
