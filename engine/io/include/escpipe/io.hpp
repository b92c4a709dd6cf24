#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include <escpipe/filter.hpp>

namespace escpipe {

/// Bytes could not be read, decompressed or written.
class ESCPIPE_EXPORT IoError : public std::runtime_error {
 public:
  enum class Kind {
    other,
    cannot_read,
    cannot_write,
    /// The reader of the output has had enough.
    closed_pipe,
    /// The output is a file that is mounted by itself, so no new file can take its place.
    mount_point,
    output_limit,
    /// Compressed data is corrupt or cut short.
    damaged_data,
    /// The input is a kind of archive that is not read, such as zip.
    other_archive,
  };

  using std::runtime_error::runtime_error;
  IoError(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  Kind kind() const noexcept { return kind_; }

  /// Whether the output is at fault. The message then names it.
  bool is_of_output() const noexcept {
    return kind_ == Kind::cannot_write || kind_ == Kind::closed_pipe || kind_ == Kind::mount_point;
  }

 private:
  Kind kind_ = Kind::other;
};

/// Where bytes come from. Several threads may use a source, but one at a time.
class ESCPIPE_EXPORT Source {
 public:
  virtual ~Source() = default;

  /// Waits for at least one byte and returns how many it put in `into`, which is not empty.
  /// Returns 0 at the end, every time. Throws `IoError`.
  virtual std::size_t read(std::span<char> into) = 0;

  /// False if `read` would wait, as on an idle pipe. The caller then answers what it has so far.
  virtual bool ready() { return true; }
};

/// Where bytes go. Several threads may use a sink, but one at a time.
class ESCPIPE_EXPORT Sink {
 public:
  virtual ~Sink() = default;

  /// Takes all of `bytes`, or throws `IoError`.
  virtual void write(std::string_view bytes) = 0;
};

namespace io {

enum class Compression { none, gzip, zstd, xz, bzip2 };

}  // namespace io
}  // namespace escpipe
