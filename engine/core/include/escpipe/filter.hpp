#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <escpipe/export.h>
#include <escpipe/byte_set.hpp>

namespace escpipe::inline ESCPIPE_ABI {

/// Why `Filter::step` returned.
enum class Status {
  /// All input is consumed, and every byte that it decides is written. An unfinished escape is
  /// held.
  need_input,
  /// Call again with the rest of the input. One byte of room is enough to make progress.
  need_output,
  /// The stream has ended and all of it is written.
  done,
  /// The output before the fault is written. `Filter::error` describes it. Stays until `reset`.
  error,
};

struct Step {
  std::size_t consumed = 0;
  std::size_t produced = 0;
  Status status = Status::need_input;
};

enum class ErrorKind {
  none,
  malformed_escape,
  missing_semicolon,
  unknown_name,
  forbidden_code_point,
  invalid_text,
  unmappable_character,
  limit_exceeded,
  other,
};

struct Error {
  ErrorKind kind = ErrorKind::none;
  /// From 0, in the input of the stage that failed, at the first byte of the escape or character.
  std::uint64_t offset = 0;
  /// Static text.
  const char* cause = "";
  /// From 0. Each pass of a `repeat` is a stage.
  std::size_t stage = 0;
};

/// The Encoding Standard's name for it, as `Traits::output_charset` spells it.
inline constexpr std::string_view utf8_name = "UTF-8";

/// What a filter promises, so that its caller can take short cuts. The defaults promise nothing.
struct Traits {
  /// Input that has none of these bytes comes out unchanged.
  ByteSet triggers = ByteSet::range(0x00, 0xFF);
  /// After a line feed the filter holds nothing and is as new, so a stream may be cut there.
  bool resets_at_line_feed = false;
  /// Valid UTF-8 in gives valid UTF-8 out.
  bool preserves_utf8 = false;
  /// The charset that it writes, by the Encoding Standard's name ("Shift_JIS"), in static storage.
  /// Empty if it converts nothing, so that text stays in the charset that it came in. A pipeline's
  /// is that of its last stage to have one.
  std::string_view output_charset{};
  /// The media type that it writes ("text/plain"), in static storage. Empty if a text stays of the
  /// type that it came in. A pipeline's is that of its last stage to have one.
  std::string_view output_type{};
  /// Its purpose is to make a document UTF-8, so a host that has converted one for it keeps that.
  bool converts_documents = false;
  /// The charset that it converts text to, whether it writes that as it is or as escapes, which
  /// `output_charset` sees as ASCII. A pipeline's is that of its last stage to have one.
  std::string_view converts_to{};
};

/// A resumable transformation of a byte stream. One thread at a time may use a filter.
class ESCPIPE_EXPORT Filter {
 public:
  virtual ~Filter() = default;

  /// Filters as much of `in` as fits in `out`. The output depends on the stream's bytes alone,
  /// never on how they are cut into calls. `last` says that no input follows `in`; repeat it until
  /// `done`.
  ///
  /// The caller owns both buffers, which must not overlap and need no padding. Nothing outside them
  /// is touched, but `out` may be scribbled on past `produced`. A step allocates only where the
  /// filter's manual says that it holds text, and running out of memory is then `Status::error`.
  virtual Step step(std::string_view in, std::span<char> out, bool last) noexcept = 0;

  /// Starts a new stream.
  virtual void reset() noexcept = 0;

  /// The fault behind `Status::error`.
  virtual Error error() const noexcept { return {}; }

  /// How many escapes were decoded or written in this stream.
  virtual std::uint64_t escapes() const noexcept { return 0; }

  virtual Traits traits() const noexcept { return {}; }

  /// How many values of this stream kept some escapes because their charset could not be told.
  virtual std::uint64_t left_encoded() const noexcept { return 0; }
};

}  // namespace escpipe::inline ESCPIPE_ABI
