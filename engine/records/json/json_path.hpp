#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace escpipe::records {

struct PathStep {
  enum class Kind {
    /// `.name` or `["name"]`
    key,
    /// `[3]`
    index,
    /// `[]`: each element of an array, or each value of an object.
    every,
  };
  Kind kind = Kind::every;
  std::string key;
  std::size_t index = 0;

  bool matches(std::string_view name) const {
    return kind == Kind::every || (kind == Kind::key && key == name);
  }
  bool matches(std::size_t position) const {
    return kind == Kind::every || (kind == Kind::index && index == position);
  }
};

using JsonPath = std::vector<PathStep>;

/// Reads a path such as `.links[].url`. Throws `UsageError`.
JsonPath parse_json_path(std::string_view text);

}  // namespace escpipe::records
