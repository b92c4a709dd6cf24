// The head of a WARC record or an HTTP message: a first line, named fields, and an empty line.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/ascii.hpp"
#include "tools/archive/splices.hpp"

namespace escpipe::warc {

/// No longer head is looked for.
inline constexpr std::size_t max_head_size = std::size_t{1} << 20;

struct Field {
  std::string_view name;
  /// Without the spaces around it. A folded value has its line ends.
  std::string_view value;
  /// All of the field, with its last line end.
  std::string_view lines;

  bool is(std::string_view wanted) const { return ascii::equal_ignoring_case(name, wanted); }
};

/// Views bytes that must outlive it. Lines end in CRLF or LF, and one without a colon is passed
/// over.
class Head {
 public:
  /// The head at the start of `bytes`. It is all of them if there is no empty line.
  explicit Head(std::string_view bytes = {});

  std::string_view text() const { return text_; }
  bool is_whole() const { return !empty_line_.empty(); }
  const std::vector<Field>& fields() const { return fields_; }

  /// The value of the first field of this name.
  std::optional<std::string_view> find(std::string_view name) const;

  /// Gives every field of this name the value, or adds one. `changes` are to `text()`.
  void set(std::string_view name, std::string_view value, Splices& changes) const;

 private:
  void add_line(std::string_view line);

  std::string_view text_;
  std::string_view empty_line_;
  std::vector<Field> fields_;
};

/// `text` without white space at its ends. Even when empty it is a part of `text`, before the end
/// of its first line.
std::string_view trimmed_part(std::string_view text);

}  // namespace escpipe::warc
