#include "tools/cli/command_line.hpp"

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <map>

#include <escpipe/pipeline.hpp>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"
#include "engine/parallel/threads.hpp"
#include "tools/cli/option_table.hpp"

namespace escpipe::cli {
namespace {

namespace po = boost::program_options;

/// The options that were given, by name, with their values.
using Given = std::map<std::string, std::string>;

const Option& option_named(const std::string& name) {
  return *std::ranges::find(option_table(), name, &Option::name);
}

/// Boost refuses "--text=", and "-s -i" because -i is an option too. Both are good text.
std::vector<po::option> take_any_value(std::vector<std::string>& tokens) {
  for (const Option& option : option_table()) {
    if (option.value.empty()) continue;
    const std::string spelled = "--" + option.name;
    const bool empty = tokens[0] == spelled + "=";
    const bool named = tokens[0] == spelled || tokens[0] == std::string{'-', option.letter};
    const bool text = named && option.name == "text" && tokens.size() > 1;
    if (!empty && !text) continue;
    const po::option taken(option.name, {empty ? "" : tokens[1]});
    tokens.erase(tokens.begin(), tokens.begin() + (empty ? 1 : 2));
    return {taken};
  }
  return {};
}

std::vector<po::option> split_arguments(const std::vector<std::string>& arguments) {
  po::options_description known;
  std::vector<std::string> spellings;
  for (const Option& option : option_table()) {
    const std::string names = option.letter ? option.name + ',' + option.letter : option.name;
    known.add_options()(names.c_str(), new po::untyped_value(option.value.empty()));
    spellings.push_back("--" + option.name);
  }
  try {
    // An abbreviation that works today could become ambiguous with the next option.
    return po::command_line_parser(arguments)
        .options(known)
        .style(po::command_line_style::unix_style & ~po::command_line_style::allow_guessing)
        .extra_style_parser(take_any_value)
        .run()
        .options;
  } catch (const po::unknown_option& error) {
    const std::string word = error.get_option_name();
    if (!word.starts_with("--")) throw UsageError("unknown option " + quote(word));
    throw UsageError(unknown_word("option", word.substr(0, word.find('=')), spellings));
  } catch (const po::error& error) {
    throw UsageError(printable(error.what()));
  }
}

void store(const Option& option, std::string value, Settings& settings, Given& given) {
  try {
    if (!option.choices.empty()) {
      if (std::ranges::count(option.choices, ascii::to_lower(value)) == 0) {
        throw UsageError(unknown_word("value", value, option.choices));
      }
      value = ascii::to_lower(value);
    }
    if (given.try_emplace(option.name, value).first->second != value && !option.repeatable) {
      throw UsageError("given twice, with different values");
    }
    option.store(settings, value);
  } catch (const UsageError& error) {
    throw UsageError("--" + option.name + ": " + error.what());
  }
}

void store_operands(std::vector<std::string> operands, Settings& settings) {
  if (!operands.empty() && (operands.front() == "list" || operands.front() == "serve")) {
    settings.action = operands.front() == "list" ? Action::list : Action::serve;
    operands.erase(operands.begin());
  }
  if (settings.action != Action::list) {
    if (operands.empty()) throw UsageError("missing PIPELINE; 'escpipe --help' shows the usage");
    settings.pipeline = operands.front();
    operands.erase(operands.begin());
  }
  const bool reads_files = settings.action == Action::filter && !settings.text;
  if (!reads_files && !operands.empty()) {
    throw UsageError("unexpected argument " + quote(operands.front()) +
                     (settings.text ? "; with --text no file is read" : ""));
  }
  if (reads_files && operands.empty()) operands.emplace_back("-");
  settings.inputs = std::move(operands);
}

void check_sections(const Settings& settings, const Given& given) {
  for (const auto& [name, value] : given) {
    const Section section = option_named(name).section;
    if (settings.action == Action::list) throw UsageError("list does not take --" + name);
    if (settings.action == Action::serve) {
      if (section == Section::serve || section == Section::general) continue;
      throw UsageError("serve does not take --" + name);
    }
    if (section == Section::serve) throw UsageError("--" + name + " is for 'escpipe serve'");
    if (section == Section::records && settings.format.empty()) {
      throw UsageError("--" + name + " needs --format, to say what a record is");
    }
  }
}

void check_combinations(const Settings& settings, const Given& given) {
  const auto exclude = [&](const std::string& one, const std::string& other) {
    if (!given.contains(one) || !given.contains(other)) return;
    throw UsageError("--" + one + " and --" + other + " cannot be used together");
  };
  const auto require = [&](const std::string& name, bool holds, const std::string& what) {
    if (given.contains(name) && !holds) throw UsageError("--" + name + " needs " + what);
  };

  exclude("output", "output-dir");
  exclude("output", "in-place");
  exclude("output-dir", "in-place");
  const bool named_files = !settings.text && std::ranges::count(settings.inputs, "-") == 0;
  require("output-dir", named_files, "input files, not standard input or --text");
  require("in-place", named_files, "input files, not standard input or --text");
  require("skip-existing", given.contains("output-dir"), "--output-dir");

  if (given.contains("format") && given.at("format") != "lines") exclude("lines", "format");
  for (const char* name : {"delimiter", "header", "allow-formulas"}) {
    require(name, settings.format == "csv" || settings.format == "tsv", "--format csv or tsv");
  }
  require("max-record", settings.max_record > 0, "a size of at least 1");
  require("encoding", settings.format != "warc", "text; a WARC payload declares its own charset");

  require("reply", given.contains("connect"), "--connect");
  if (settings.action == Action::serve && !given.contains("listen")) {
    throw UsageError("serve needs --listen ADDRESS");
  }
}

}  // namespace

Settings parse_command_line(const std::vector<std::string>& arguments) {
  Settings settings{.threads = parallel::available_cores()};
  Given given;
  std::vector<std::string> operands;
  for (const po::option& found : split_arguments(arguments)) {
    std::string value = found.value.empty() ? "" : found.value.front();
    if (found.string_key.empty()) {
      operands.push_back(std::move(value));
    } else {
      store(option_named(found.string_key), std::move(value), settings, given);
    }
  }
  if (settings.action == Action::help || settings.action == Action::version) return settings;

  store_operands(std::move(operands), settings);
  check_sections(settings, given);
  check_combinations(settings, given);
  return settings;
}

}  // namespace escpipe::cli
