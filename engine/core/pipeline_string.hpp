#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <escpipe/catalogue.hpp>

namespace escpipe {

struct ParsedStage {
  const FilterType* type;
  Options options;
};

/// Reads "name:option,option=value | name" and checks each word against `types`.
/// Throws `UsageError`.
std::vector<ParsedStage> parse_pipeline(std::string_view text, std::span<const FilterType> types);

}  // namespace escpipe
