#include "engine/io/file.hpp"

#include <fmt/format.h>

#include <utility>

#include "engine/core/wording.hpp"

namespace escpipe::io {

FileSource::FileSource(File file) : file_(std::move(file)), regular_(file_.regular()) {}

std::size_t FileSource::read(std::span<char> into) {
  if (ended_) return 0;
  const std::size_t size = file_.read(into);
  if (size == 0) check_end();
  ended_ = size == 0;
  return size;
}

std::size_t FileSource::read_at(std::uint64_t offset, std::span<char> into) const {
  const std::size_t size = file_.read_at(offset, into);
  if (size == 0) check_end();
  return size;
}

// The size is compared, not the bytes read: the kernel's own files hold less than their size says.
void FileSource::check_end() const {
  if (!regular_) return;
  const std::optional<RegularFile> now = file_.regular();
  if (now && now->size < regular_->size) throw shrunk_file_error();
}

IoError shrunk_file_error() {
  return {IoError::Kind::cannot_read, "the file shrank while it was being read"};
}

std::size_t SharedFile::read_at(std::uint64_t offset, std::span<char> into) const {
  const std::size_t size = peek_at(offset, into);
  count_ += size;
  return size;
}

IoError write_error(std::string_view name, std::string_view cause, IoError::Kind kind) {
  if (kind == IoError::Kind::mount_point) cause = "it is a mount point, which cannot be replaced";
  return {kind, fmt::format("cannot write {}: {}", printable(name), cause)};
}

FileSink::FileSink(StandardStream stream)
    : file_(stream),
      name_(stream == StandardStream::error ? "standard error" : "standard output") {}

void FileSink::write(std::string_view bytes) {
  try {
    file_.write(bytes);
  } catch (const IoError& error) {
    throw write_error(name_, error.what(), error.kind());
  }
}

}  // namespace escpipe::io
