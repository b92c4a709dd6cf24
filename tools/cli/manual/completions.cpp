// Each script completes options, their values, files, and the last stage of the pipeline. For that
// it gets the same list of words: "filter", "filter:flag", "filter:option=" and
// "filter:option=choice".

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <initializer_list>
#include <utility>
#include <vector>

#include "tools/cli/description.hpp"
#include "tools/cli/manual/pages.hpp"

namespace escpipe::cli {
namespace {

constexpr std::string_view bash_script = R"sh(# bash completion for escpipe

_escpipe_pipeline() {
  local typed=${1#[\"\']} word
  local stage=${typed##*|}
  stage=${stage#"${stage%%[! ]*}"}
  local wanted=$stage
  [[ $stage == *:*,* ]] && wanted=${stage%%:*}:${stage##*,}
  for word in @STAGES@ $3; do
    [[ $word == "$wanted"* && ($word != *:* || $wanted == *:*) ]] || continue
    # Readline replaces only $2, the end of what was typed.
    COMPREPLY+=("$2${word#"$wanted"}")
  done
  compopt -o nospace 2>/dev/null
}

_escpipe_offer() {
  mapfile -t COMPREPLY < <(compgen "$@")
  [[ $1 == -W ]] || compopt -o filenames 2>/dev/null
}

_escpipe() {
  # COMP_WORDS is split at ':' and '=' too, so join what no space parts.
  local words=() rest=${COMP_LINE:0:COMP_POINT} piece i
  for ((i = 0; i <= COMP_CWORD; i++)); do
    piece=${COMP_WORDS[i]}
    if ((i == 0)) || [[ $rest == [[:space:]]* ]]; then words+=(""); fi
    rest=${rest#"${rest%%[![:space:]]*}"}
    words[-1]+=${rest:0:${#piece}}
    rest=${rest:${#piece}}
  done

  local current=${words[-1]} option="" operands=0 command=""
  for piece in "${words[@]:1:${#words[@]}-2}"; do
    if [[ $option ]]; then
      option=""
      continue
    fi
    case $piece in
      @VALUED@) option=$piece ;;
      -?*) ;;
      @COMMAND_PATTERN@) if [[ $command ]] || ((operands)); then ((++operands)); else command=$piece; fi ;;
      *) ((++operands)) ;;
    esac
  done
  [[ $current == --*=* ]] && option=${current%%=*} current=${current#*=}

  COMPREPLY=()
  case $command:$option in
@VALUES@    *:?*) ;;
    *)
      if [[ $current == -* ]]; then
        case $command in
@OPTIONS@        esac
      elif ((operands == 0)) && [[ -z $command ]]; then
        _escpipe_pipeline "$current" "$2" "@COMMANDS@"
      elif ((operands == 0)) && [[ $command == serve ]]; then
        _escpipe_pipeline "$current" "$2"
      else
        _escpipe_offer -f -- "$2"
      fi
      ;;
  esac
}

complete -F _escpipe escpipe
)sh";

constexpr std::string_view zsh_script = R"sh(#compdef escpipe

_escpipe_pipeline() {
  local -a stages=(@STAGES@)
  compset -P '*\|'
  compset -P ' #'
  if [[ $PREFIX == *:* ]]; then
    local filter=${PREFIX%%:*}
    compset -P '*[:,]'
    compadd -S '' -- ${${(M)stages:#$filter:*}#*:}
  else
    compadd -S '' -- ${stages:#*:*}
  fi
}

_escpipe_operand() {
  if (($#line == 1)) || [[ $#line == 2 && $line[1] == serve ]]; then
    (($#line == 1)) && compadd @COMMANDS@
    _escpipe_pipeline
  else
    _files
  fi
}

local -a line specifications
case ${words[(r)(@COMMAND_PATTERN@)]} in
@OPTIONS@esac
_arguments -s -S $specifications '*: :_escpipe_operand'
)sh";

constexpr std::string_view fish_script = R"sh(# fish completion for escpipe

function __escpipe_pipeline
    set -l typed (commandline -ct | string replace -r -- '^(--reply=)?["\']?' '')
    set -l before (string match -r -- '^.*[|:,] *' $typed)
    set -l filter (string match -rg -- '([\w-]+):[^|]*$' $typed)
    set -l stages @STAGES@
    if set -q filter[1]
        string replace -rf -- "^$filter:" '' $stages
    else
        string match -v -- '*:*' $stages
    end | while read -l word
        echo "$before$word"
    end
end

function __escpipe_operands
    set -l is_value false
    for word in (commandline -opc)[2..]
        if $is_value
            set is_value false
        else if contains -- $word @VALUED@
            set is_value true
        else if not string match -q -- '-*' $word
            echo $word
        end
    end
end

function __escpipe_command_in
    set -l first (__escpipe_operands)[1]
    contains -- "$first" @COMMANDS@; or set first ''
    contains -- "$first" $argv
end

complete -c escpipe -n 'test (count (__escpipe_operands)) = 0' -f -a '@COMMANDS@'
complete -c escpipe -n 'contains -- (__escpipe_operands | string join " "; echo)[1] "" serve' \
    -f -a '(__escpipe_pipeline)'
@OPTIONS@)sh";

using Words = std::vector<std::string>;

std::string joined(const Words& words, std::string_view separator = " ") {
  return fmt::to_string(fmt::join(words, separator));
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
  return text;
}

std::string filled(std::string_view script,
                   std::initializer_list<std::pair<std::string_view, std::string>> blanks) {
  std::string text(script);
  for (const auto& [blank, content] : blanks) text = replaced(text, blank, content);
  return text;
}

/// The same in all three shells, for text without backslashes.
std::string shell_quoted(const std::string& text) {
  return fmt::format("'{}'", replaced(text, "'", "'\\''"));
}

std::string stage_words(const Catalogue& catalogue) {
  Words words;
  for (const FilterType& filter : catalogue.types()) {
    words.push_back(filter.name);
    for (const OptionType& option : filter.options) {
      const std::string word = filter.name + ":" + option.name + (option.value.empty() ? "" : "=");
      if (option.choices.empty()) words.push_back(word);
      for (const std::string& choice : option.choices) words.push_back(word + choice);
    }
  }
  return joined(words);
}

Words spellings_of(const Option& option) {
  Words spellings = {"--" + option.name};
  if (option.letter) spellings.push_back({'-', option.letter});
  return spellings;
}

std::string command_names(std::string_view separator) {
  Words names;
  for (const Usage& usage : usages) {
    if (!usage.name.empty()) names.emplace_back(usage.name);
  }
  return joined(names, separator);
}

std::string options_with_values(std::string_view separator) {
  Words words;
  for (const Option& option : option_table()) {
    if (!option.value.empty()) words.push_back(joined(spellings_of(option), separator));
  }
  return joined(words, separator);
}

std::string bash_action(const Option& option) {
  if (option.value == "FILE" || option.value == "LIST") return R"(_escpipe_offer -f -- "$2")";
  if (option.value == "DIR") return R"(_escpipe_offer -d -- "$2")";
  if (option.value == "PIPELINE") return R"(_escpipe_pipeline "$current" "$2")";
  if (option.choices.empty()) return "";
  return "_escpipe_offer -W " + shell_quoted(joined(option.choices)) + R"( -- "$2")";
}

std::string zsh_action(const Option& option) {
  if (option.value == "FILE" || option.value == "LIST") return "_files";
  if (option.value == "DIR") return "_files -/";
  if (option.value == "PIPELINE") return "_escpipe_pipeline";
  return option.choices.empty() ? " " : fmt::format("({})", joined(option.choices));
}

std::string fish_action(const Option& option) {
  if (option.value.empty()) return "";
  if (option.value == "FILE" || option.value == "LIST") return " -r -F";
  if (option.value == "DIR") return " -x -a '(__fish_complete_directories)'";
  if (option.value == "PIPELINE") return " -x -a '(__escpipe_pipeline)'";
  return option.choices.empty() ? " -x" : " -x -a " + shell_quoted(joined(option.choices));
}

std::string zsh_specification(const Option& option, const std::string& spelling) {
  std::string text = (option.repeatable ? "*" : "") + spelling;
  if (!option.value.empty()) text += spelling.starts_with("--") ? "=" : "+";
  text.append("[").append(replaced(option.help, "]", "\\]")).append("]");
  return option.value.empty() ? text : text + ":" + option.value + ":" + zsh_action(option);
}

}  // namespace

std::string bash_completion(const Catalogue& catalogue) {
  std::string options;
  std::string values;
  for (const Usage& usage : usages) {
    Words names;
    for (const Option& option : option_table()) {
      if (!option.is_for(usage.command)) continue;
      const std::string action = bash_action(option);
      for (const std::string& spelling : spellings_of(option)) {
        names.push_back(spelling);
        if (action.empty()) continue;
        values += fmt::format("    {}:{}) {} ;;\n", usage.name, spelling, action);
      }
    }
    options += fmt::format("          '{}') _escpipe_offer -W '{}' -- \"$current\" ;;\n",
                           usage.name, joined(names));
  }
  return filled(bash_script, {{"@STAGES@", stage_words(catalogue)},
                              {"@COMMANDS@", command_names(" ")},
                              {"@COMMAND_PATTERN@", command_names("|")},
                              {"@VALUED@", options_with_values(" | ")},
                              {"@VALUES@", values},
                              {"@OPTIONS@", options}});
}

std::string zsh_completion(const Catalogue& catalogue) {
  std::string options;
  for (const Usage& usage : usages) {
    options += fmt::format("  '{}') specifications=(\n", usage.name);
    for (const Option& option : option_table()) {
      if (!option.is_for(usage.command)) continue;
      for (const std::string& spelling : spellings_of(option)) {
        options += fmt::format("    {}\n", shell_quoted(zsh_specification(option, spelling)));
      }
    }
    options += "  ) ;;\n";
  }
  return filled(zsh_script, {{"@STAGES@", stage_words(catalogue)},
                             {"@COMMANDS@", command_names(" ")},
                             {"@COMMAND_PATTERN@", command_names("|")},
                             {"@OPTIONS@", options}});
}

std::string fish_completion(const Catalogue& catalogue) {
  std::string options;
  for (const Option& option : option_table()) {
    Words commands;
    for (const Command command : option.commands) commands.emplace_back(usage_of(command).name);
    options += fmt::format(R"(complete -c escpipe -n '__escpipe_command_in "{}"' -l {})",
                           joined(commands, R"(" ")"), option.name);
    if (option.letter) options += fmt::format(" -s {}", option.letter);
    options += fmt::format("{} -d {}\n", fish_action(option), shell_quoted(option.help));
  }
  return filled(fish_script, {{"@STAGES@", stage_words(catalogue)},
                              {"@COMMANDS@", command_names(" ")},
                              {"@VALUED@", options_with_values(" ")},
                              {"@OPTIONS@", options}});
}

}  // namespace escpipe::cli
