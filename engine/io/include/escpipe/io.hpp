#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string_view>

#include <escpipe/filter.hpp>

namespace escpipe {

/// Bytes could not be read, decompressed or written.
class ESCPIPE_EXPORT IoError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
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

enum class Compression { none, gzip, zstd };

}  // namespace io
}  // namespace escpipe
