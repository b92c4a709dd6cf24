// The command's options, declared once for the parser, the help, the manual and the completions.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/invocation.hpp"

namespace escpipe::cli {

struct Option {
  /// The heading that it is listed under.
  std::string_view section;
  /// The commands that take it. One that means something else to another command has two rows.
  std::vector<Command> commands;
  std::string name;
  /// 0 if it has no short form.
  char letter;
  /// What help calls the value; FILE and DIR are completed as such. Empty for a flag.
  std::string value;
  std::string help;
  /// Throws `UsageError` for a bad value.
  void (*store)(Invocation& invocation, std::string_view value);
  /// If any, the only values allowed. They reach `store` in lower case.
  std::vector<std::string> choices;
  bool repeatable = false;

  bool is_for(Command command) const { return std::ranges::count(commands, command) > 0; }
};

/// Grouped by section.
std::span<const Option> option_table();

}  // namespace escpipe::cli
