#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <escpipe/io.hpp>

#include "engine/io/counting.hpp"
#include "engine/io/file.hpp"
#include "tools/cli/settings.hpp"

namespace escpipe::cli {

/// What messages call the input at `path`.
std::string input_name(const std::string& path, const Settings& settings);

std::optional<io::RegularFile> input_file(const std::string& path, const Settings& settings);

/// One input, decompressed and converted to UTF-8 as far as the settings and its first bytes say.
class Input {
 public:
  /// Adds the bytes that it reads, as they are stored, to `bytes_read`. Throws `IoError`.
  Input(const std::string& path, const Settings& settings, std::atomic<std::uint64_t>& bytes_read);

  Source& source() { return *layers_.back(); }
  io::Compression compression() const { return compression_; }
  bool converted() const { return converted_; }

  /// The same bytes as `source`, if they are simply those of a large file. Read one or the other.
  std::optional<io::SharedFile> as_shared_file();

 private:
  template <class Layer, class... Arguments>
  Layer& add(Arguments&&... arguments);

  std::optional<std::string> charset_by_bom(const Settings& settings);
  void convert_from(const std::string& charset);

  /// Each reads from the one before.
  std::vector<std::unique_ptr<Source>> layers_;
  io::Compression compression_ = io::Compression::none;
  bool converted_ = false;
  std::optional<io::SharedFile> file_;
  io::CountingSource* counter_ = nullptr;
};

}  // namespace escpipe::cli
