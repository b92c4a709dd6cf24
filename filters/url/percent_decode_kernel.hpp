#pragma once

#include <cstddef>
#include <string_view>

#include <escpipe/byte_set.hpp>
#include <escpipe/codec.hpp>

#include "engine/simd/ascii_table.hpp"

namespace escpipe::url {

/// Percent-decodes to bytes, a vector at a time.
class PercentDecodeKernel {
 public:
  struct Settings {
    bool plus = false;
    /// Escapes of these bytes are copied. Either all non-ASCII bytes are in it, or none.
    ByteSet keep;
    /// What is left to the machine: a '%' that begins no escape, and a literal non-ASCII byte.
    bool stop_at_stray = false;
    bool stop_at_non_ascii = false;
  };

  explicit PercentDecodeKernel(const Settings& settings);

  explicit operator bool() const { return run_ != nullptr; }
  Progress run(std::string_view in, char* out) const { return run_(*this, in, out); }

  /// Takes back the last `count` bytes that `run` produced from the input at `in`.
  void rewind(Progress& progress, const char* in, std::size_t count) const;

  /// How many of the last bytes could be an escape that more input completes.
  static std::size_t unfinished_suffix(std::string_view bytes) {
    if (bytes.ends_with('%')) return 1;
    return bytes.size() >= 2 && bytes[bytes.size() - 2] == '%' ? 2 : 0;
  }

  const Settings& settings() const { return settings_; }
  const simd::AsciiTable& kept() const { return kept_; }

 private:
  using Run = Progress (*)(const PercentDecodeKernel&, std::string_view, char*);

  Settings settings_;
  simd::AsciiTable kept_;
  Run run_;
};

}  // namespace escpipe::url
