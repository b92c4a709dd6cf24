// The headers of a WARC record or an HTTP message: a first line, named fields, and an empty line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/core/ascii.hpp"
#include "engine/records/splicer.hpp"

namespace escpipe::archive {

/// The end of a header block is looked for no further than this.
inline constexpr std::size_t max_header_size = std::size_t{1} << 20;

struct HeaderField {
  std::string_view name;
  /// Without the spaces around it. A folded value has its line ends.
  std::string_view value;
  /// All of the field, with its last line end.
  std::string_view lines;
  /// Only for a folded value: with one space for each fold (RFC 9112, section 5.2).
  std::shared_ptr<const std::string> unfolded;

  bool is(std::string_view wanted) const { return ascii::equal_ignoring_case(name, wanted); }
};

/// Views bytes that must outlive it. Lines end in CRLF or LF, and one without a colon is passed
/// over.
class HeaderBlock {
 public:
  /// The block at the start of `bytes`. It is all of them if there is no empty line.
  explicit HeaderBlock(std::string_view bytes = {});

  /// For a format that spells its fields in another way.
  HeaderBlock(std::string_view text, std::vector<HeaderField> fields)
      : text_(text), fields_(std::move(fields)) {}

  std::string_view text() const { return text_; }
  bool is_whole() const { return !empty_line_.empty(); }
  std::string_view line_end() const { return is_whole() ? empty_line_ : "\r\n"; }
  const std::vector<HeaderField>& fields() const { return fields_; }

  /// The value of the first field of this name, unfolded. It lasts as long as the block.
  std::optional<std::string_view> find(std::string_view name) const;

  /// Adds a last field, unless there is one of this name. `splicer` is that of `text()`.
  void add_if_missing(std::string_view name, std::string_view value,
                      records::Splicer& splicer) const;

 private:
  void add_line(std::string_view line);

  std::string_view text_;
  std::string_view empty_line_;
  std::vector<HeaderField> fields_;
};

/// `text` without white space at its ends. Even when empty it is a part of `text`, before the end
/// of its first line.
std::string_view trimmed_part(std::string_view text);

/// Takes what comes before the first `separator` off `text`, and that too.
std::string_view take_until(std::string_view& text, char separator);

/// Nothing unless all of `digits` spell a number.
std::optional<std::uint64_t> parse_number(std::string_view digits, int base = 10);

}  // namespace escpipe::archive
