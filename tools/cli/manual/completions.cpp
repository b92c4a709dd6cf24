// Each script completes options, their values, files, and the last stage of the pipeline. For that
// it gets the same list of words: "filter", "filter:flag", "filter:option=" and
// "filter:option=choice".

#include <initializer_list>
#include <utility>
#include <vector>

#include "tools/cli/manual/pages.hpp"
#include "tools/cli/option_table.hpp"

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

  local current=${words[-1]} option="" operands=0 commands="list serve"
  for piece in "${words[@]:1:${#words[@]}-2}"; do
    if [[ $option ]]; then
      option=""
      continue
    fi
    case $piece in
      @VALUED@) option=$piece ;;
      -?*) ;;
      serve) commands="" ;;
      *) ((++operands)) ;;
    esac
  done
  [[ $current == --*=* ]] && option=${current%%=*} current=${current#*=}

  COMPREPLY=()
  case $option in
@VALUES@    ?*) ;;
    *)
      if [[ $current == -* ]]; then
        _escpipe_offer -W "@OPTIONS@" -- "$current"
      elif ((operands == 0)); then
        _escpipe_pipeline "$current" "$2" "$commands"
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
    (($#line == 1)) && compadd list serve
    _escpipe_pipeline
  else
    _files
  fi
}

local -a line
_arguments -s -S \
@OPTIONS@  '*: :_escpipe_operand'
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

complete -c escpipe -n 'test (count (__escpipe_operands)) = 0' -f -a 'list serve'
complete -c escpipe -n 'contains -- (__escpipe_operands | string join " "; echo)[1] "" serve' \
    -f -a '(__escpipe_pipeline)'
@OPTIONS@)sh";

using Words = std::vector<std::string>;

std::string joined(const Words& words, std::string_view separator = " ") {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : separator).append(word);
  return text;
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
  return std::string("'").append(replaced(text, "'", "'\\''")).append("'");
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

std::string options_with_values(std::string_view separator) {
  Words words;
  for (const Option& option : option_table()) {
    if (!option.value.empty()) words.push_back(joined(spellings_of(option), separator));
  }
  return joined(words, separator);
}

std::string bash_action(const Option& option) {
  if (option.value == "FILE") return R"(_escpipe_offer -f -- "$2")";
  if (option.value == "DIR") return R"(_escpipe_offer -d -- "$2")";
  if (option.value == "PIPELINE") return R"(_escpipe_pipeline "$current" "$2")";
  if (option.choices.empty()) return "";
  return "_escpipe_offer -W " + shell_quoted(joined(option.choices)) + R"( -- "$2")";
}

std::string zsh_action(const Option& option) {
  if (option.value == "FILE") return "_files";
  if (option.value == "DIR") return "_files -/";
  if (option.value == "PIPELINE") return "_escpipe_pipeline";
  return option.choices.empty() ? " " : std::string("(").append(joined(option.choices)).append(")");
}

std::string fish_action(const Option& option) {
  if (option.value.empty()) return "";
  if (option.value == "FILE") return " -r -F";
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
  Words names;
  std::string values;
  for (const Option& option : option_table()) {
    names.push_back(joined(spellings_of(option)));
    if (const std::string action = bash_action(option); !action.empty()) {
      values += "    " + joined(spellings_of(option), " | ") + ") " + action + " ;;\n";
    }
  }
  return filled(bash_script, {{"@STAGES@", stage_words(catalogue)},
                              {"@VALUED@", options_with_values(" | ")},
                              {"@VALUES@", values},
                              {"@OPTIONS@", joined(names)}});
}

std::string zsh_completion(const Catalogue& catalogue) {
  std::string options;
  for (const Option& option : option_table()) {
    for (const std::string& spelling : spellings_of(option)) {
      options += "  " + shell_quoted(zsh_specification(option, spelling)) + " \\\n";
    }
  }
  return filled(zsh_script, {{"@STAGES@", stage_words(catalogue)}, {"@OPTIONS@", options}});
}

std::string fish_completion(const Catalogue& catalogue) {
  std::string options;
  for (const Option& option : option_table()) {
    options += "complete -c escpipe -l " + option.name;
    if (option.letter) options.append(" -s ").append(1, option.letter);
    options += fish_action(option) + " -d " + shell_quoted(option.help) + "\n";
  }
  return filled(fish_script, {{"@STAGES@", stage_words(catalogue)},
                              {"@VALUED@", options_with_values(" ")},
                              {"@OPTIONS@", options}});
}

}  // namespace escpipe::cli
