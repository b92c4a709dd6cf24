#include "engine/core/pipeline_string.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"

namespace escpipe {
namespace {

struct Split {
  std::string_view head;
  std::optional<std::string_view> rest;
};

Split split_first(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return {ascii::trim(text), std::nullopt};
  return {ascii::trim(text.substr(0, at)), ascii::trim(text.substr(at + 1))};
}

template <class Named>
const Named& find_named(std::span<const Named> known, std::string_view name,
                        std::string_view what) {
  std::vector<std::string> names;
  for (const Named& candidate : known) {
    if (ascii::equal_ignoring_case(candidate.name, name)) return candidate;
    names.push_back(candidate.name);
  }
  throw UsageError(unknown_word(what, name, names));
}

std::string checked_value(const OptionType& option, std::optional<std::string_view> value,
                          const std::string& filter) {
  const std::string subject = filter + " option " + quote(option.name);
  if (option.value.empty()) {
    if (value) throw UsageError(subject + " takes no value");
    return {};
  }
  if (!value || value->empty()) {
    throw UsageError(subject + " needs a value: " + option.name + "=" + option.value);
  }
  if (option.choices.empty()) return std::string(*value);
  std::string choice = ascii::to_lower(*value);
  if (std::ranges::count(option.choices, choice) == 0) {
    throw UsageError(subject + ": " + unknown_word("value", *value, option.choices));
  }
  return choice;
}

void add_option(ParsedStage& stage, std::string_view text) {
  const std::string& filter = stage.type->name;
  const auto [name, value] = split_first(text, '=');
  if (name.empty()) throw UsageError(filter + " has an empty option");
  const auto& option = find_named<OptionType>(stage.type->options, name, filter + " option");
  const std::string checked = checked_value(option, value, filter);
  if (stage.options.try_emplace(option.name, checked).first->second != checked) {
    throw UsageError(filter + " option " + quote(option.name) + " is given two values");
  }
}

ParsedStage parse_stage(std::string_view text, std::span<const FilterType> types) {
  auto [name, options] = split_first(text, ':');
  ParsedStage stage{&find_named(types, name, "filter")};
  while (options) {
    const auto [option, rest] = split_first(*options, ',');
    add_option(stage, option);
    options = rest;
  }
  return stage;
}

void add_stage(std::string_view text, std::span<const FilterType> types,
               std::vector<ParsedStage>& stages) {
  if (text.empty() || text.front() == ':') {
    throw UsageError("stage " + std::to_string(stages.size() + 1) +
                     " of the pipeline is empty; expected the name of a filter");
  }
  if (text.front() == '(') throw UsageError("a group cannot hold another group");
  stages.push_back(parse_stage(text, types));
}

/// One stage too many is enough for the pipeline to refuse, so parsing stops there.
bool has_room(const std::vector<ParsedStage>& stages) {
  return stages.size() <= Pipeline::max_stages;
}

/// The N of what follows a group's ')': "*N", or nothing for 1.
std::size_t copies_of_group(std::string_view suffix) {
  if (suffix.empty()) return 1;
  const auto [before, count] = split_first(suffix, '*');
  if (!before.empty()) {
    throw UsageError("expected '*N' or '|' after a group, not " + quote(suffix) +
                     "; in a value inside a group, write ')' as %29");
  }
  return repeat_count(*count, "the count of a group");
}

/// Adds the stages of the "(a | b)*N" that `text` starts with. Returns what follows the next '|'.
std::optional<std::string_view> add_group(std::string_view text, std::span<const FilterType> types,
                                          std::vector<ParsedStage>& stages) {
  const auto [inside, after] = split_first(text.substr(1), ')');
  if (!after) throw UsageError("the group " + quote(text) + " is not closed with ')'");
  const std::size_t first = stages.size();
  for (std::optional remaining = inside; remaining && has_room(stages);) {
    const auto [stage, rest] = split_first(*remaining, '|');
    add_stage(stage, types, stages);
    remaining = rest;
  }

  const auto [suffix, rest] = split_first(*after, '|');
  const std::size_t repeated = (copies_of_group(suffix) - 1) * (stages.size() - first);
  for (std::size_t i = 0; i < repeated && has_room(stages); ++i)
    stages.push_back(stages[first + i]);
  return rest;
}

}  // namespace

std::size_t repeat_count(std::string_view count, std::string_view subject) {
  if (count.size() != 1 || count[0] < '1' || count[0] > '8') {
    throw UsageError(std::string(subject) + " must be from 1 to 8, not " + quote(count));
  }
  return count[0] - '0';
}

std::vector<ParsedStage> parse_pipeline(std::string_view text, std::span<const FilterType> types) {
  std::vector<ParsedStage> stages;
  for (std::optional remaining = text; remaining && has_room(stages);) {
    const auto [stage, rest] = split_first(*remaining, '|');
    if (stage.starts_with('(')) {
      remaining = add_group(ascii::trim(*remaining), types, stages);
    } else {
      add_stage(stage, types, stages);
      remaining = rest;
    }
  }
  return stages;
}

}  // namespace escpipe
