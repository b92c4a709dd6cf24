#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <escpipe/io.hpp>
#include <escpipe/jobs.hpp>

#include "engine/io/file.hpp"
#include "engine/io/sources.hpp"
#include "tools/jobs/meter.hpp"

namespace escpipe::jobs {

inline constexpr std::string_view utf8_bom = "\xEF\xBB\xBF";

class CountingDecoder;

using Warn = std::function<void(Notice)>;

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

  /// After that: warns if the file's name promises a compression that its content does not have.
  void warn_of_misleading_name(const Warn& warn) const;

  /// Converts to UTF-8.
  void decode_from(const std::string& label);

  /// The same from the charset of a byte order mark, or else from `label`, if there is one.
  void decode_text(const std::optional<std::string>& label);

  /// The same for XML, whose declaration comes after those two, and is made to say UTF-8. A
  /// document that is UTF-8 already keeps its bytes.
  void decode_document(const std::optional<std::string>& label);

  /// After reading: warns of the invalid characters that `decode_document` has replaced.
  void warn_of_replacements(const Warn& warn) const;

  /// Throws `Failure` if the text starts like UTF-16, in which no record could be found.
  void refuse_unmarked_utf16();

  /// Whether there was a UTF-8 byte order mark to drop.
  bool drop_bom();

  /// Enough to tell a format by, unless that would mean waiting for an idle pipe.
  std::string_view first_bytes();

  Source& source() { return *layers_.back(); }
  io::Compression compression() const { return compression_; }
  bool converted() const { return converted_; }

  /// The same bytes as `source`, if they are simply those of a large file. Read one or the other.
  std::optional<io::SharedFile> as_shared_file();

  /// The bytes as they are stored, if they are those of a regular file that was named.
  std::optional<io::RandomAccess> random_access() const;

 private:
  template <class Layer, class... Arguments>
  Layer& add(Arguments&&... arguments);

  io::PeekingSource& peeking();
  std::optional<std::string> take_mark(const std::optional<std::string>& label);
  void convert(std::unique_ptr<Filter> decoder);

  const Meter& meter_;
  io::Compression named_compression_ = io::Compression::none;
  std::vector<std::unique_ptr<Source>> layers_;
  io::FileSource* regular_file_ = nullptr;
  /// Null unless `source` gives the bytes of a large file as they are.
  io::FileSource* large_file_ = nullptr;
  MeteredSource* metered_ = nullptr;
  io::Compression compression_ = io::Compression::none;
  bool converted_ = false;
  const CountingDecoder* document_decoder_ = nullptr;
};

}  // namespace escpipe::jobs
