#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <escpipe/io.hpp>
#include <escpipe/pipeline.hpp>

#include "engine/io/file.hpp"
#include "engine/io/sources.hpp"
#include "tools/jobs/meter.hpp"

namespace escpipe::jobs {

inline constexpr std::string_view utf8_bom = "\xEF\xBB\xBF";

/// The regular file at `path`, which may be "-".
std::optional<io::RegularFile> input_file(const std::string& path);

/// What messages call the input at `path`.
std::string input_name(const std::string& path);

/// One input, as a stack of sources that each read from the one before. The functions that put
/// one more on top are called before `source` is read, and throw `IoError`.
class Input {
 public:
  /// `meter` counts the bytes as they are stored. "-" is standard input.
  Input(const std::string& path, const Meter& meter);
  Input(Source& stored, const Meter& meter);

  void decompress();

  /// Converts to UTF-8.
  void decode_from(const std::string& label);

  /// The same from the charset of a byte order mark, or else from `label`, if there is one.
  void decode_text(const std::optional<std::string>& label);

  /// The same for a document that declares its charset, which `label` outweighs.
  void decode_document(const std::optional<std::string>& label);

  /// Whether there was a UTF-8 byte order mark to drop.
  bool drop_bom();

  /// Enough to tell a format by, unless that would mean waiting for an idle pipe.
  std::string_view first_bytes();

  Source& source() { return *layers_.back(); }
  io::Compression compression() const { return compression_; }
  bool converted() const { return converted_; }

  /// The same bytes as `source`, if they are simply those of a large file. Read one or the other.
  std::optional<io::SharedFile> as_shared_file();

 private:
  template <class Layer, class... Arguments>
  Layer& add(Arguments&&... arguments);

  io::PeekingSource& peeking();
  void convert(Pipeline converter);

  const Meter& meter_;
  std::vector<std::unique_ptr<Source>> layers_;
  /// Null unless `source` gives the bytes of a large file as they are.
  io::FileSource* large_file_ = nullptr;
  MeteredSource* metered_ = nullptr;
  io::Compression compression_ = io::Compression::none;
  bool converted_ = false;
};

}  // namespace escpipe::jobs
