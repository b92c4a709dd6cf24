// What the WARC format asks of the code that knows HTTP and charsets.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "tools/archive/record.hpp"
#include "tools/archive/splices.hpp"

namespace escpipe::warc {

/// Why a text payload was copied without being filtered.
enum class Unreadable : std::uint8_t {
  broken_coding,
  unknown_coding,
  unknown_charset,
  invalid_text,
  too_large,
  /// A range of an HTTP resource, or a segment of a record.
  partial,
  unknown_digest,
};

/// By `Unreadable`.
inline constexpr std::array<std::string_view, 7> unreadable_names{
    "broken_coding", "unknown_coding", "unknown_charset", "invalid_text",
    "too_large",     "partial",        "unknown_digest"};

/// What headers must say of a payload that is stored as plain UTF-8.
struct PayloadFacts {
  std::uint64_t size = 0;
  /// It has a byte order mark or a declaration of its own.
  bool declares_charset = false;
};

/// One thread at a time may use a codec.
class PayloadCodec {
 public:
  virtual ~PayloadCodec() = default;

  /// Needs no more of the block than `max_head_size` bytes.
  virtual bool has_text(const Record& record) const = 0;

  /// The UTF-8 text of a whole record that `has_text`, valid until the next call. It may not
  /// inflate past `limit`.
  virtual std::variant<std::string_view, Unreadable> read(const Record& record,
                                                          std::size_t limit) = 0;

  virtual bool is_utf8(std::string_view text) const = 0;

  /// Makes of `text` the payload to stand in for the one that was read last.
  virtual PayloadFacts make_payload(std::string& text) = 0;

  /// Makes a record's headers true of a new payload. Returns the HTTP head, or nothing if the block
  /// has none; `changes` are to the WARC head.
  virtual std::string describe(const Record& record, const PayloadFacts& facts,
                               Splices& changes) const = 0;
};

}  // namespace escpipe::warc
