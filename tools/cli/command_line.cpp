#include "tools/cli/command_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <initializer_list>
#include <iterator>
#include <map>

#include <escpipe/pipeline.hpp>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"
#include "engine/io/system.hpp"
#include "tools/cli/description.hpp"

namespace escpipe::cli {
namespace {

namespace po = boost::program_options;

/// The options that were given, by name, with their values.
using Given = std::map<std::string, std::string>;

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

/// Boost takes operands off the front one by one, in time that is quadratic in their number. A
/// single token is its question whether a value is really an option, so that is left to it.
std::vector<po::option> take_operands(std::vector<std::string>& tokens) {
  if (tokens.size() == 1) return {};
  const auto end = std::ranges::find_if(
      tokens, [](const std::string& token) { return token.size() > 1 && token.front() == '-'; });
  std::vector<po::option> operands;
  for (auto token = tokens.begin(); token != end; ++token) operands.push_back({"", {*token}});
  tokens.erase(tokens.begin(), end);
  return operands;
}

std::vector<po::option> split_arguments(const std::vector<std::string>& arguments) {
  po::options_description known;
  std::vector<std::string> spellings;
  for (const Option& option : option_table()) {
    if (std::ranges::count(spellings, "--" + option.name) > 0) continue;
    const std::string names = option.letter ? option.name + ',' + option.letter : option.name;
    known.add_options()(names.c_str(), new po::untyped_value(option.value.empty()));
    spellings.push_back("--" + option.name);
  }
  try {
    // An abbreviation that works today could become ambiguous with the next option.
    return po::command_line_parser(arguments)
        .options(known)
        .style(po::command_line_style::unix_style & ~po::command_line_style::allow_guessing)
        .extra_style_parser([](std::vector<std::string>& tokens) {
          std::vector<po::option> operands = take_operands(tokens);
          return operands.empty() ? take_any_value(tokens) : operands;
        })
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

/// Removes the first operand if it names a command.
Command take_command(std::vector<std::string>& operands) {
  if (operands.empty() || operands.front().empty()) return Command::filter;
  const auto usage = std::ranges::find(usages, operands.front(), &Usage::name);
  if (usage == usages.end()) return Command::filter;
  operands.erase(operands.begin());
  return usage->command;
}

/// `name` is in the table, perhaps once for each of several commands.
const Option& option_for(Command command, const std::string& name) {
  for (const Option& option : option_table()) {
    if (option.name == name && option.is_for(command)) return option;
  }
  if (command != Command::filter) {
    throw UsageError(fmt::format("{} does not take --{}", usage_of(command).name, name));
  }
  const Command owner = std::ranges::find(option_table(), name, &Option::name)->commands.front();
  throw UsageError(fmt::format("--{} is for 'escpipe {}'", name, usage_of(owner).name));
}

void store(const Option& option, std::string value, Invocation& invocation, Given& given) {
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
    option.store(invocation, value);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("--{}: {}", option.name, error.what()));
  }
}

void store_operands(std::vector<std::string> operands, Invocation& invocation) {
  const Command command = invocation.command;
  jobs::Files& files = invocation.files;
  if (command == Command::extract) invocation.settings.task = jobs::Task::extract;
  if (command == Command::filter || command == Command::serve) {
    if (operands.empty()) throw UsageError("missing PIPELINE; 'escpipe --help' shows the usage");
    invocation.settings.pipeline = operands.front();
    operands.erase(operands.begin());
  }
  const bool reads_files = command != Command::list && command != Command::serve && !files.text;
  if (!reads_files && !operands.empty()) {
    throw UsageError("unexpected argument " + quote(operands.front()) +
                     (files.text ? "; with --text no file is read" : ""));
  }
  if (reads_files && operands.empty() && !files.list) operands.emplace_back("-");
  for (const std::string& operand : operands) {
    std::ranges::move(io::expand_wildcards(operand, files.root.value_or("")),
                      std::back_inserter(files.inputs));
  }
}

/// The jobs library refuses these too, but knows nothing of flags.
void check_combinations(const Invocation& invocation, const Given& given) {
  const jobs::Settings& settings = invocation.settings;
  const auto exclude = [&](const char* one, std::initializer_list<const char*> others) {
    for (const char* other : others) {
      if (!given.contains(one) || !given.contains(other)) continue;
      throw UsageError(fmt::format("--{} and --{} cannot be used together", one, other));
    }
  };
  const auto require = [&](std::initializer_list<const char*> names, bool holds, const char* what) {
    for (const char* name : names) {
      if (given.contains(name) && !holds)
        throw UsageError(fmt::format("--{} needs {}", name, what));
    }
  };

  exclude("text", {"files-from", "root"});
  exclude("output", {"output-dir", "in-place"});
  exclude("output-dir", {"in-place", "diff"});
  exclude("in-place", {"diff", "values"});
  exclude("diff", {"values"});
  require({"output-dir", "in-place", "root"},
          !invocation.files.text && std::ranges::count(invocation.files.inputs, "-") == 0,
          "input files, not standard input or --text");
  require({"skip-existing"}, given.contains("output-dir"), "--output-dir");

  if (given.contains("format") && given.at("format") != "lines") exclude("lines", {"format"});
  const bool has_format = !settings.format.empty() || invocation.command == Command::extract;
  const char* const format = "--format, to say what a record is";
  require({"field", "values", "delimiter", "header", "allow-formulas"}, has_format, format);
  require({"on-error", "max-record"}, has_format || given.contains("diff"), format);
  require({"delimiter", "header", "allow-formulas"},
          settings.format == "csv" || settings.format == "tsv", "--format csv or tsv");
  require({"max-record"}, settings.max_record > 0, "a size of at least 1");
  require({"encoding"}, settings.format != "warc", "text; a WARC payload declares its own charset");

  require({"reply"}, given.contains("connect"), "--connect");
  if (invocation.command == Command::serve && !given.contains("listen")) {
    throw UsageError("serve needs --listen ADDRESS");
  }
}

}  // namespace

Invocation parse_command_line(const std::vector<std::string>& arguments) {
  std::vector<po::option> options;
  std::vector<std::string> operands;
  for (po::option& found : split_arguments(arguments)) {
    found.value.resize(1);
    if (found.string_key.empty()) {
      operands.push_back(std::move(found.value.front()));
    } else {
      options.push_back(std::move(found));
    }
  }

  Invocation invocation{.command = take_command(operands)};
  invocation.settings.threads = io::usable_cores();
  // Each of thousands of connections may hold a record.
  if (invocation.command == Command::serve) invocation.settings.max_record = 1 << 20;
  // Whoever asks for help gets it, even after options that the command does not take.
  std::ranges::stable_partition(options, [](const po::option& found) {
    return found.string_key == "help" || found.string_key == "version";
  });
  Given given;
  for (const po::option& found : options) {
    store(option_for(invocation.command, found.string_key), found.value.front(), invocation, given);
    if (invocation.help || invocation.version) return invocation;
  }
  store_operands(std::move(operands), invocation);
  check_combinations(invocation, given);
  return invocation;
}

}  // namespace escpipe::cli
