#include <optional>
#include <utility>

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
  return ".TP\n.B " + line(usage_of(option)) + line(explanation_of(option));
}

std::string introduction() {
  std::string page = ".SH NAME\nescpipe \\- " + std::string(summary) + "\n.SH SYNOPSIS\n";
  for (const std::string_view synopsis : synopses)
    page += ".B escpipe\n" + line(synopsis) + ".br\n";
  page += ".SH DESCRIPTION\n";
  for (const std::string_view paragraph : overview) page += line(paragraph) + ".PP\n";
  return page +
         line("Output depends on the input bytes alone, never on threads or instruction set.");
}

std::string options() {
  std::string page = ".SH OPTIONS\n";
  std::optional<Section> section;
  for (const Option& option : option_table()) {
    if (std::exchange(section, option.section) != option.section) {
      page += ".SS " + line(title_of(option.section));
    }
    page += entry(option);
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
  page += ".SH EXAMPLES\n";
  for (const auto& [purpose, command] : examples) {
    page += ".TP\n" + line(purpose) + ".EX\n" + line(command) + ".EE\n";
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
