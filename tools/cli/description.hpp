// What the help and the manual page both say.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include <escpipe/catalogue.hpp>

#include "tools/cli/option_table.hpp"

namespace escpipe::cli {

inline constexpr std::string_view summary =
    "decode and encode URL percent escapes and HTML character references";

/// Each follows the command's name.
inline constexpr std::array<std::string_view, 3> synopses = {
    "[OPTION...] PIPELINE [FILE...]",
    "list",
    "serve PIPELINE --listen ADDRESS [--connect ADDRESS [--reply PIPELINE]]",
};

inline constexpr std::array<std::string_view, 2> overview = {
    "A PIPELINE is filters separated by '|'. A filter's options follow ':' and are separated by "
    "','. 'escpipe list' shows them all.",
    "Each FILE is a stream of its own; with none, or for -, standard input is read. gzip and zstd "
    "are known by their first bytes. Options may stand anywhere.",
};

inline constexpr std::string_view exit_statuses =
    "0 done, 1 bad data or an I/O failure, 2 wrong usage.";

struct Example {
  std::string_view purpose;
  std::string_view command;
};

inline constexpr std::array<Example, 7> examples = {{
    {"Read a copied link", "escpipe url-decode -s 'https://example.org/%E7%AA%93'"},
    {"Decode a file of any size", "escpipe 'html-decode | url-decode' crawl.html -o clean.html"},
    {"Follow a log", "tail -f access.log | escpipe -l url-decode:readable"},
    {"Work through a dump, or go on with it",
     "escpipe html-decode dump/*.gz -O clean --skip-existing"},
    {"Change one field", "escpipe -F jsonl -f .text html-decode shard.jsonl.zst"},
    {"Rewrite an archive", "escpipe -F warc html-decode:markup in.warc.gz -o out.warc.gz"},
    {"Filter a socket", "escpipe serve url-decode --listen :8080"},
}};

/// An option's help, and its choices if it has any.
template <class AnyOption>
std::string explanation_of(const AnyOption& option) {
  std::string text = option.help;
  for (const std::string& choice : option.choices) {
    text.append(&choice == &option.choices.front() ? " (" : ", ").append(choice);
  }
  return option.choices.empty() ? text : text + ")";
}

/// "-o, --output FILE"
inline std::string usage_of(const Option& option) {
  std::string text = option.letter ? std::string{'-', option.letter, ',', ' '} : "";
  text.append("--").append(option.name);
  return option.value.empty() ? text : text + " " + option.value;
}

/// "charset=LABEL"
inline std::string usage_of(const OptionType& option) {
  return option.value.empty() ? option.name : option.name + "=" + option.value;
}

}  // namespace escpipe::cli
