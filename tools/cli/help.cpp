#include "tools/cli/help.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/simd/instruction_set.hpp"
#include "tools/cli/description.hpp"

namespace escpipe::cli {
namespace {

constexpr std::size_t page_width = 80;
constexpr std::size_t explanation_column = 28;

/// `lead`, then `text` from column `indent` on, broken at spaces.
std::string paragraph(std::string lead, std::size_t indent, std::string_view text) {
  std::string lines;
  std::string line = std::move(lead);
  if (!line.empty() && line.size() >= indent) lines = std::exchange(line, "") + "\n";
  line.resize(indent, ' ');
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    if (line.size() > indent && line.size() + word.size() >= page_width) {
      lines += std::exchange(line, std::string(indent, ' ')) + "\n";
    }
    line.append(line.size() > indent ? " " : "").append(word);
  }
  return lines + line + "\n";
}

std::string entry(const std::string& term, std::string_view text) {
  return paragraph("  " + term, explanation_column, text);
}

/// The help of the usual command covers the others too.
bool covers(Command asked, Command other) { return asked == other || asked == Command::filter; }

std::string introduction(Command asked) {
  std::string synopses = "Usage:\n";
  std::string descriptions;
  for (const Usage& usage : usages) {
    if (!covers(asked, usage.command)) continue;
    synopses += fmt::format("  escpipe {}\n", usage.synopsis);
    descriptions.append("\n").append(paragraph("", 0, usage.description));
  }
  return synopses + descriptions;
}

std::string filters_text(const Catalogue& catalogue) {
  std::string text = "\nFilters:\n";
  for (const FilterType& filter : catalogue.types()) text += entry(filter.name, filter.help);
  return text;
}

std::string options_text(Command asked) {
  std::string text;
  std::string_view section;
  for (const Option& option : option_table()) {
    if (asked != Command::filter && !option.is_for(asked)) continue;
    if (std::exchange(section, option.section) != option.section) {
      text += fmt::format("\n{}:\n", section);
    }
    text += entry((option.letter ? "" : "    ") + spelling_of(option), explanation_of(option));
  }
  return text;
}

std::string examples_text(Command asked) {
  std::string text;
  for (const auto& [command, purpose, line] : examples) {
    if (covers(asked, command)) text += fmt::format("  # {}\n  {}\n", purpose, line);
  }
  return text.empty() ? "" : "\nExamples:\n" + text;
}

}  // namespace

std::string help_text(Command command, const Catalogue& catalogue) {
  const bool whole = command == Command::filter;
  return fmt::format("{}{}{}{}{}\nExit status: {}\n",
                     whole ? fmt::format("escpipe: {}\n\n", summary) : "", introduction(command),
                     whole ? filters_text(catalogue) : "", options_text(command),
                     examples_text(command), exit_statuses);
}

std::string list_text(const Catalogue& catalogue) {
  std::string text;
  for (const FilterType& filter : catalogue.types()) {
    if (!text.empty()) text += "\n";
    text += paragraph(filter.name, explanation_column, filter.help);
    for (const OptionType& option : filter.options) {
      text += entry(spelling_of(option), explanation_of(option));
    }
  }
  return text;
}

std::string version_text() {
  return fmt::format("escpipe {}\nkernel: {}\n", ESCPIPE_VERSION, simd::name_of(simd::in_use()));
}

}  // namespace escpipe::cli
