#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <escpipe/catalogue.hpp>

namespace escpipe {

struct ParsedStage {
  const FilterType* type;
  Options options;
};

/// Reads how often something is repeated: 1 to 8. Throws `UsageError`, which names `subject`.
std::size_t repeat_count(std::string_view count, std::string_view subject);

/// Reads "name:option,option=value | (name | name)*2" and checks each word against `types`.
/// Throws `UsageError`.
std::vector<ParsedStage> parse_pipeline(std::string_view text, std::span<const FilterType> types);

}  // namespace escpipe
