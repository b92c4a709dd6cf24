#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>
#include <vector>

#include "tools/cli/description.hpp"
#include "tools/cli/manual/pages.hpp"

namespace escpipe::cli {
namespace {

/// One line of text that roff prints as it is, so that it can be searched for and pasted.
std::string line(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '`': escaped += "\\(ga"; break;
      case '"': escaped += "\\(dq"; break;
      case '~': escaped += "\\(ti"; break;
      case '^': escaped += "\\(ha"; break;
      default: escaped += c;
    }
  }
  return escaped + "\n";
}

template <class AnyOption>
std::string entry(const AnyOption& option) {
  return ".TP\n.B " + line(spelling_of(option)) + line(explanation_of(option));
}

std::string introduction() {
  std::string page = ".SH NAME\nescpipe \\- " + std::string(summary) + "\n.SH SYNOPSIS\n";
  for (const Usage& usage : usages) page += ".B escpipe\n" + line(usage.synopsis) + ".br\n";
  page += ".SH DESCRIPTION\n";
  for (const Usage& usage : usages) page += line(usage.description) + ".PP\n";
  return page +
         line("Output depends on the input bytes alone, never on threads or instruction set.");
}

/// Names the commands besides the usual one that take the option.
std::string scope_of(const Option& option) {
  std::vector<std::string_view> names;
  for (const Usage& usage : usages) {
    if (!usage.name.empty() && option.is_for(usage.command)) names.push_back(usage.name);
  }
  if (names.empty()) return "";
  const std::string_view lead = option.is_for(Command::filter) ? "also" : "only";
  return line(fmt::format("[{} {}]", lead, fmt::join(names, ", ")));
}

std::string options() {
  std::string page = ".SH OPTIONS\n";
  std::string_view section;
  for (const Option& option : option_table()) {
    if (std::exchange(section, option.section) != option.section) {
      page += ".SS " + line(section);
    }
    page += entry(option) + scope_of(option);
  }
  return page;
}

std::string filters(const Catalogue& catalogue) {
  std::string page = ".SH FILTERS\n";
  for (const FilterType& filter : catalogue.types()) {
    page += ".SS " + line(filter.name) + line(filter.help);
    for (const OptionType& option : filter.options) page += entry(option);
  }
  return page;
}

std::string conclusion() {
  std::string page = ".SH \"EXIT STATUS\"\n" + line(exit_statuses);
  page += ".SH ENVIRONMENT\n.TP\n.B ESCPIPE_KERNEL\n" +
          line("The instruction set to use instead of the fastest, such as scalar, sse4 or avx2.");
  page += ".TP\n.B NO_COLOR\n" + line("If it is set and not empty, --diff uses no colours.");
  page += ".SH EXAMPLES\n";
  for (const auto& [command, purpose, typed] : examples) {
    page += ".TP\n" + line(purpose) + ".EX\n" + line(typed) + ".EE\n";
  }
  return page;
}

}  // namespace

std::string manual_page(const Catalogue& catalogue) {
  return ".\\\" -*- coding: utf-8 -*-\n.TH ESCPIPE 1 \"\" \"escpipe " ESCPIPE_VERSION
         "\" \"User Commands\"\n.nh\n.ad l\n" +
         introduction() + options() + filters(catalogue) + conclusion();
}

}  // namespace escpipe::cli
