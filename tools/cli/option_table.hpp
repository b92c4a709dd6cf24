// The command's options, declared once for the parser, the help, the manual and the completions.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/settings.hpp"

namespace escpipe::cli {

/// Where an option is listed, and where it may be used.
enum class Section { general, input, output, reports, records, serve };

struct Option {
  Section section;
  std::string name;
  /// 0 if it has no short form.
  char letter;
  /// What help calls the value; FILE and DIR are completed as such. Empty for a flag.
  std::string value;
  std::string help;
  /// Throws `UsageError` for a bad value.
  void (*store)(Settings& settings, std::string_view value);
  /// If any, the only values allowed. They reach `store` in lower case.
  std::vector<std::string> choices;
  bool repeatable = false;
};

/// Grouped by section.
std::span<const Option> option_table();

std::string_view title_of(Section section);

}  // namespace escpipe::cli
