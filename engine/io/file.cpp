#include "engine/io/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "engine/core/wording.hpp"

namespace escpipe::io {
namespace {

constexpr int forever = -1;

std::string cause_of(int error_number) { return std::generic_category().message(error_number); }

bool poll_for(int descriptor, short event, int milliseconds) {
  pollfd request{descriptor, event, 0};
  return ::poll(&request, 1, milliseconds) > 0;
}

/// Whether a call that has just failed should be made again. Waits if the descriptor was handed
/// to us in non-blocking mode.
bool should_retry(int descriptor, short event) {
  if (errno != EAGAIN) return errno == EINTR;
  poll_for(descriptor, event, forever);
  return true;
}

/// A larger pipe means fewer switches between its two ends. Other files refuse, which is fine.
void enlarge_pipe(int descriptor) { ::fcntl(descriptor, F_SETPIPE_SZ, 1 << 20); }

std::optional<RegularFile> if_regular(const struct stat& status) {
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  return RegularFile{status.st_dev, status.st_ino, static_cast<std::uint64_t>(status.st_size)};
}

Descriptor open_to_read(const std::string& path) {
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw IoError(cause_of(errno));
  return file;
}

}  // namespace

Descriptor::Descriptor(Descriptor&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

Descriptor::~Descriptor() {
  if (*this) ::close(descriptor_);
}

std::optional<RegularFile> RegularFile::at(const std::string& path) {
  struct stat status;
  return ::stat(path.c_str(), &status) == 0 ? if_regular(status) : std::nullopt;
}

std::optional<RegularFile> RegularFile::behind(int descriptor) {
  struct stat status;
  return ::fstat(descriptor, &status) == 0 ? if_regular(status) : std::nullopt;
}

FileSource::FileSource(const std::string& path) : FileSource(open_to_read(path)) {}

FileSource::FileSource(Descriptor owned) : FileSource(owned.get()) { owned_ = std::move(owned); }

FileSource::FileSource(int descriptor)
    : descriptor_(descriptor), regular_(RegularFile::behind(descriptor).has_value()) {
  if (!regular_) enlarge_pipe(descriptor_);
}

// Not mmap: a mapped file that shrinks kills the process.
std::size_t FileSource::read(std::span<char> into) {
  while (!ended_) {
    const ssize_t size = ::read(descriptor_, into.data(), into.size());
    if (size > 0) return size;
    if (size < 0 && !should_retry(descriptor_, POLLIN)) throw IoError(cause_of(errno));
    ended_ = size == 0;
  }
  return 0;
}

bool FileSource::ready() { return regular_ || ended_ || poll_for(descriptor_, POLLIN, 0); }

std::size_t SharedFile::peek_at(std::uint64_t offset, std::span<char> into) const {
  for (;;) {
    const ssize_t size = ::pread(descriptor_, into.data(), into.size(), static_cast<off_t>(offset));
    if (size >= 0) return size;
    if (errno != EINTR) throw IoError(cause_of(errno));
  }
}

std::size_t SharedFile::read_at(std::uint64_t offset, std::span<char> into) const {
  const std::size_t size = peek_at(offset, into);
  count_ += size;
  return size;
}

WriteError::WriteError(std::string_view name, int error_number)
    : IoError("cannot write " + printable(name) + ": " + cause_of(error_number)),
      error_number_(error_number) {}

bool WriteError::closed_pipe() const { return error_number_ == EPIPE; }

FileSink::FileSink(int descriptor, std::string name)
    : descriptor_(descriptor), name_(std::move(name)) {
  enlarge_pipe(descriptor_);
}

void FileSink::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = ::write(descriptor_, bytes.data(), bytes.size());
    if (size >= 0) {
      bytes.remove_prefix(size);
    } else if (!should_retry(descriptor_, POLLOUT)) {
      throw WriteError(name_, errno);
    }
  }
}

}  // namespace escpipe::io
