#include "tools/cli/option_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tools/archive/extract/page_request.hpp"
#include "tools/cli/option_values.hpp"
#include "tools/jobs/work.hpp"

namespace escpipe::cli {
namespace {

using Value = std::string_view;

std::vector<std::string> format_names(Command command) {
  std::vector<std::string> names;
  for (const records::FormatType& format : jobs::formats()) {
    if (command != Command::serve || format.is_line_based) names.emplace_back(format.name);
  }
  return names;
}

// clang-format off
std::vector<Option> make_table() {
  const std::vector filter = {Command::filter};
  const std::vector extract = {Command::extract};
  const std::vector serve = {Command::serve};
  const std::vector files = {Command::filter, Command::extract};
  const std::vector filtering = {Command::filter, Command::serve};
  const std::vector working = {Command::filter, Command::extract, Command::serve};
  const std::vector all = {Command::filter, Command::extract, Command::serve, Command::list};
  return {
    {"Input", filter, "text", 's', "TEXT", "filter this text and print it with a newline",
     [](Invocation& i, Value text) { i.files.text = text; }},
    {"Input", files, "files-from", 0, "LIST", "also read the files named in LIST, one a line; it may be compressed, or -",
     [](Invocation& i, Value path) { i.files.list = parse_path(path); }},
    {"Input", files, "root", 0, "DIR", "inputs are relative to DIR, and with -O keep that path",
     [](Invocation& i, Value path) { i.files.root = parse_path(path); }},
    {"Input", files, "encoding", 0, "LABEL",
     "read the input as text in this charset and write UTF-8; UTF-16 with a BOM needs no option",
     [](Invocation& i, Value label) { i.settings.encoding = parse_charset(label); }},
    {"Input", filter, "raw", 0, "", "take the bytes as they are: no decompression, no UTF-16",
     [](Invocation& i, Value) { i.settings.raw = true; }},

    {"Output", files, "output", 'o', "FILE", "write to FILE, which appears only when whole; .gz, .zst, .xz and .bz2 compress",
     [](Invocation& i, Value path) { i.files.output = parse_path(path); }},
    {"Output", files, "output-dir", 'O', "DIR", "write one file in DIR for each input, named and compressed like it",
     [](Invocation& i, Value path) { i.files.output_dir = parse_path(path); }},
    {"Output", files, "skip-existing", 0, "", "with -O, skip the inputs whose output is there",
     [](Invocation& i, Value) { i.files.skip_existing = true; }},
    {"Output", filter, "in-place", 'i', "", "replace each file atomically, keeping its mode and compression",
     [](Invocation& i, Value) { i.files.in_place = true; }},
    {"Output", files, "compress", 0, "KIND", "compress the output this way, whatever its name",
     [](Invocation& i, Value kind) { i.settings.compression = parse_compression(kind); },
     compression_names()},
    {"Output", files, "bom", 0, "", "start the output with a UTF-8 byte order mark, which Excel needs",
     [](Invocation& i, Value) { i.settings.bom = true; }},
    {"Output", filter, "diff", 0, "", "change nothing; show each value, or without --format each line, that would change",
     [](Invocation& i, Value) { i.settings.view = records::View::changes; }},

    {"Records", filter, "format", 'F', "NAME", "filter each value of each record on its own",
     [](Invocation& i, Value name) { i.settings.format = name; }, format_names(Command::filter)},
    {"Records", filter, "field", 'f', "FIELD", "filter only this column number, name or path; repeat it for more",
     [](Invocation& i, Value field) { i.settings.fields.emplace_back(field); }, {}, true},
    {"Records", filtering, "lines", 'l', "", "the same as --format lines",
     [](Invocation& i, Value) { i.settings.format = "lines"; }},
    {"Records", filter, "values", 0, "", "print only the selected values, filtered, one a line",
     [](Invocation& i, Value) { i.settings.view = records::View::values; }},
    {"Records", filter, "delimiter", 0, "CHAR", "what separates the cells of csv or tsv",
     [](Invocation& i, Value delimiter) { i.settings.delimiter = parse_delimiter(delimiter); }},
    {"Records", filter, "header", 0, "", "copy the first row of csv or tsv",
     [](Invocation& i, Value) { i.settings.header = true; }},
    {"Records", filter, "allow-formulas", 0, "",
     "do not put an apostrophe before a cell that filtering turns into a spreadsheet formula",
     [](Invocation& i, Value) { i.settings.allow_formulas = true; }},
    {"Records", working, "on-error", 0, "ACTION", "what to do with a malformed or rejected record, instead of failing",
     [](Invocation& i, Value action) { i.settings.on_error = parse_error_policy(action); },
     {"fail", "keep", "skip"}},
    {"Records", files, "max-record", 0, "SIZE", "a longer record is malformed; by default 64MiB",
     [](Invocation& i, Value size) { i.settings.max_record = parse_size(size); }},

    {"Extract", extract, "field", 'f', "FIELD",
     fmt::format("a key to write, in place of id, url, date, title and text; repeat it for more "
                 "({}, or NAME=PIPELINE)", fmt::join(archive::field_names(), ", ")),
     [](Invocation& i, Value field) { i.settings.fields.emplace_back(field); }, {}, true},
    {"Extract", extract, "lang", 0, "TAGS", "only pages that declare one of these languages, such as ja,pt-br, or none",
     [](Invocation& i, Value tags) { i.settings.languages = parse_list(tags); }},
    {"Extract", extract, "status", 0, "CODES", "the HTTP statuses that give pages, such as 200,404, or any; by default 200",
     [](Invocation& i, Value codes) { i.settings.statuses = parse_statuses(codes); }},
    {"Extract", extract, "min-text", 0, "N", "only pages with N characters of main, if that is a field, or else of text",
     [](Invocation& i, Value count) { i.settings.min_text = parse_count(count, 1'000'000'000, 0); }},
    {"Extract", extract, "base-url", 0, "URL", "the URL of saved pages: each file's path below its directory is resolved against it",
     [](Invocation& i, Value url) { i.settings.base_url = url; }},

    {"Reports", files, "progress", 0, "",
     "show the rate and the time left; the default on a terminal, for jobs over a second",
     [](Invocation& i, Value) { i.progress = true; }},
    {"Reports", files, "no-progress", 0, "", "never show them",
     [](Invocation& i, Value) { i.progress = false; }},
    {"Reports", working, "stats", 0, "", "print bytes, records, escapes and time to standard error",
     [](Invocation& i, Value) { i.stats = true; }},
    {"Reports", working, "stats-json", 0, "FILE", "write the same to FILE, as JSON",
     [](Invocation& i, Value path) { i.files.statistics = parse_path(path); }},

    {"Serve", serve, "listen", 0, "ADDRESS", "HOST:PORT, [IPV6]:PORT, :PORT (loopback) or unix:PATH",
     [](Invocation& i, Value address) { i.serving.listen = address; }},
    {"Serve", serve, "connect", 0, "ADDRESS", "relay to this upstream instead of answering the client",
     [](Invocation& i, Value address) { i.serving.connect = address; }},
    {"Serve", serve, "reply", 0, "PIPELINE", "filter what the upstream sends; by default it is unchanged",
     [](Invocation& i, Value pipeline) { i.serving.reply = pipeline; }},
    {"Serve", serve, "max-connections", 0, "N", "how many clients are served at once; by default 10000",
     [](Invocation& i, Value count) { i.serving.max_connections = parse_count(count, 100'000'000); }},
    {"Serve", serve, "idle-timeout", 0, "SECONDS", "end a connection that is silent this long; by default 300, and 0 is never",
     [](Invocation& i, Value seconds) { i.serving.idle_timeout = parse_seconds(seconds); }},
    {"Serve", serve, "drain-timeout", 0, "SECONDS", "after SIGTERM, end the connections still open within this time",
     [](Invocation& i, Value seconds) { i.serving.drain_timeout = parse_seconds(seconds); }},
    {"Serve", serve, "format", 'F', "NAME", "filter each value of each record that a client sends",
     [](Invocation& i, Value name) { i.settings.format = name; }, format_names(Command::serve)},
    {"Serve", serve, "field", 'f', "FIELD", "filter only this field of them; repeat it for more",
     [](Invocation& i, Value field) { i.settings.fields.emplace_back(field); }, {}, true},
    {"Serve", serve, "max-record", 0, "SIZE", "a longer record is malformed; here 1MiB by default",
     [](Invocation& i, Value size) { i.settings.max_record = parse_size(size); }},

    {"General", working, "threads", 'j', "N", "how many threads may work; by default, the cores available",
     [](Invocation& i, Value count) { i.settings.threads = parse_count(count, 4096); }},
    {"General", working, "max-output", 0, "SIZE",
     "fail beyond this much output for one input or connection, such as 500M or 2GiB",
     [](Invocation& i, Value size) { i.settings.max_output = parse_size(size); }},
    {"General", all, "help", 'h', "", "show the usage and some examples",
     [](Invocation& i, Value) { i.help = true; }},
    {"General", all, "version", 0, "", "show the version and the instruction set in use",
     [](Invocation& i, Value) { i.version = true; }},
  };
}
// clang-format on

}  // namespace

std::span<const Option> option_table() {
  static const std::vector<Option> table = make_table();
  return table;
}

}  // namespace escpipe::cli
