// Validates JSON and filters its strings. The one file that includes simdjson is json_filter.cpp.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/records/editor.hpp"

namespace escpipe::records {

inline constexpr std::size_t max_json_depth = 1024;

/// What keeps a JSON string valid.
inline constexpr Constraints json_constraints{
    .input_is_utf8 = true, .output_must_be_utf8 = true, .whole_values = true};

/// One thread at a time may use it.
class JsonFilter {
 public:
  /// Selects the strings at or under `paths`, or with none all strings. Path i is the ledger's
  /// field i. Throws `UsageError`.
  explicit JsonFilter(std::span<const std::string> paths);
  ~JsonFilter();

  /// Gives the editor the selected strings of `document`, which lies in the record being edited.
  /// With an `index`, paths take the document for that element of an array. Throws `BadRecord`
  /// unless it is one valid JSON value.
  void filter(std::string_view document, Editor& editor, std::optional<std::size_t> index = {});

 private:
  class Walker;
  std::unique_ptr<Walker> walker_;
};

/// Appends `text` as it stands between quotes, with only `"`, `\` and controls escaped.
void escape_json(std::string_view text, io::Buffer& out);

/// Throws `UsageError` unless each is a path.
void check_json_paths(std::span<const std::string> paths);

/// The value of `literal`, if that is a JSON string with its quotes.
std::optional<std::string> parse_json_string(std::string_view literal);

/// The keys of `document`, if that is a JSON object.
std::optional<std::vector<std::string>> json_keys(std::string_view document);

}  // namespace escpipe::records
