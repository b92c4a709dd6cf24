// What the help and the manual page both say.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include <escpipe/catalogue.hpp>

#include "tools/cli/option_table.hpp"

namespace escpipe::cli {

inline constexpr std::string_view summary =
    "filter URL escapes, HTML references and charsets, and extract web pages";

struct Usage {
  Command command;
  /// The word that chooses the command. Empty for the usual one.
  std::string_view name;
  /// It follows "escpipe".
  std::string_view synopsis;
  std::string_view description;
};

inline constexpr std::array<Usage, 4> usages = {{
    {Command::filter, "", "[OPTION...] PIPELINE [FILE...]",
     "A PIPELINE is filters separated by '|'. A filter's options follow ':' and are separated by "
     "','. Each FILE is a stream of its own, and a directory stands for the files under it; with "
     "none, or for -, standard input is read. gzip, zstd, xz and bzip2 are known by their first "
     "bytes. Options may stand anywhere."},
    {Command::extract, "extract", "extract [OPTION...] [FILE...]",
     "'escpipe extract' writes one line of JSON for each page in WARC, WET and ARC files. Any "
     "other FILE is one page, and a directory gives its archives and HTML files. With -O, "
     "a.warc.gz becomes a.jsonl.gz."},
    {Command::serve, "serve", "serve [OPTION...] PIPELINE --listen ADDRESS",
     "'escpipe serve' filters what each client sends, and answers with the result or relays it "
     "to an upstream."},
    {Command::list, "list", "list", "'escpipe list' shows the filters and their options."},
}};

inline const Usage& usage_of(Command command) {
  return *std::ranges::find(usages, command, &Usage::command);
}

inline constexpr std::string_view exit_statuses =
    "0 done, 1 bad data or an I/O failure, 2 wrong usage.";

struct Example {
  Command command;
  std::string_view purpose;
  std::string_view line;
};

inline constexpr std::array<Example, 10> examples = {{
    {Command::filter, "Read a copied link",
     "escpipe url-decode -s 'https://example.org/%E7%AA%93'"},
    {Command::filter, "Decode a file of any size",
     "escpipe 'html-decode | url-decode' crawl.html -o clean.html"},
    {Command::filter, "Follow a log", "tail -f access.log | escpipe -l url-decode:readable"},
    {Command::filter, "Work through a dump, or go on with it",
     "escpipe html-decode dump -O clean --skip-existing"},
    {Command::filter, "See what would change in one field",
     "escpipe -F jsonl -f .text --diff html-decode shard.jsonl.zst"},
    {Command::filter, "Rewrite an archive",
     "escpipe -F warc html-decode:markup in.warc.gz -o out.warc.gz"},
    {Command::extract, "List the links of each page", "escpipe extract -f url -f links in.warc.gz"},
    {Command::extract, "Turn a crawl into a data set",
     "escpipe extract --files-from warc.paths.gz --root /data/cc -O pages"},
    {Command::serve, "Filter a socket", "escpipe serve url-decode --listen :8080"},
    {Command::serve, "Filter on the way to another server",
     "escpipe serve url-decode --listen :8080 --connect logs:514"},
}};

/// An option's help, and its choices if it has any.
template <class AnyOption>
std::string explanation_of(const AnyOption& option) {
  if (option.choices.empty()) return option.help;
  return fmt::format("{} ({})", option.help, fmt::join(option.choices, ", "));
}

/// "-o, --output FILE"
inline std::string spelling_of(const Option& option) {
  std::string text = option.letter ? std::string{'-', option.letter, ',', ' '} : "";
  text.append("--").append(option.name);
  return option.value.empty() ? text : text + " " + option.value;
}

/// "charset=LABEL"
inline std::string spelling_of(const OptionType& option) {
  return option.value.empty() ? option.name : option.name + "=" + option.value;
}

}  // namespace escpipe::cli
