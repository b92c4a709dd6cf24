#include "tools/cli/help.hpp"

#include <algorithm>
#include <optional>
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

std::string options_text() {
  std::string text;
  std::optional<Section> section;
  for (const Option& option : option_table()) {
    if (std::exchange(section, option.section) != option.section) {
      text.append("\n").append(title_of(option.section)).append(":\n");
    }
    text += entry((option.letter ? "" : "    ") + usage_of(option), explanation_of(option));
  }
  return text;
}

}  // namespace

std::string help_text(const Catalogue& catalogue) {
  std::string text = std::string("escpipe: ").append(summary).append("\n\nUsage:\n");
  for (const std::string_view synopsis : synopses) {
    text.append("  escpipe ").append(synopsis).append("\n");
  }
  for (const std::string_view words : overview) text.append("\n").append(paragraph("", 0, words));
  text += "\nFilters:\n";
  for (const FilterType& filter : catalogue.types()) text += entry(filter.name, filter.help);
  text += options_text() + "\nExamples:\n";
  for (const auto& [purpose, command] : examples) {
    text.append("  # ").append(purpose).append("\n  ").append(command).append("\n");
  }
  return text.append("\nExit status: ").append(exit_statuses).append("\n");
}

std::string list_text(const Catalogue& catalogue) {
  std::string text;
  for (const FilterType& filter : catalogue.types()) {
    if (!text.empty()) text += "\n";
    text += paragraph(filter.name, explanation_column, filter.help);
    for (const OptionType& option : filter.options) {
      text += entry(usage_of(option), explanation_of(option));
    }
  }
  return text;
}

std::string version_text() {
  return "escpipe " ESCPIPE_VERSION "\nkernel: " + std::string(simd::name_of(simd::in_use())) +
         "\n";
}

}  // namespace escpipe::cli
