#include "tools/cli/option_table.hpp"

#include "tools/cli/option_values.hpp"

namespace escpipe::cli {
namespace {

using enum Section;
using Value = std::string_view;

// clang-format off
std::vector<Option> make_table() {
  return {
    {input, "text", 's', "TEXT", "filter this text and print it with a newline",
     [](Settings& s, Value text) { s.text = text; }},
    {input, "encoding", 0, "LABEL",
     "read the input as text in this charset and write UTF-8; UTF-16 with a BOM needs no option",
     [](Settings& s, Value label) { s.encoding = parse_charset(label); }},
    {input, "raw", 0, "", "take the bytes as they are: no decompression, no UTF-16",
     [](Settings& s, Value) { s.raw = true; }},

    {output, "output", 'o', "FILE", "write to FILE, which appears only when whole; .gz and .zst compress",
     [](Settings& s, Value path) { s.output = parse_path(path); }},
    {output, "output-dir", 'O', "DIR", "write each input to DIR, with the same name and compression",
     [](Settings& s, Value path) { s.output_dir = parse_path(path); }},
    {output, "skip-existing", 0, "", "with -O, skip the inputs whose output is there",
     [](Settings& s, Value) { s.skip_existing = true; }},
    {output, "in-place", 'i', "", "replace each file atomically, keeping its mode and compression",
     [](Settings& s, Value) { s.in_place = true; }},
    {output, "compress", 0, "KIND", "compress the output this way, whatever its name",
     [](Settings& s, Value kind) { s.compression = parse_compression(kind); },
     {"gzip", "zstd", "none"}},

    {records, "format", 'F', "NAME", "filter each value of each record on its own",
     [](Settings& s, Value name) { s.format = name; },
     {"lines", "tsv", "csv", "log", "jsonl", "cdxj", "warc"}},
    {records, "field", 'f', "FIELD",
     "filter only this column number, header name or JSON path; repeat it for more",
     [](Settings& s, Value field) { s.fields.emplace_back(field); }, {}, true},
    {records, "lines", 'l', "", "the same as --format lines",
     [](Settings& s, Value) { s.format = "lines"; }},
    {records, "delimiter", 0, "CHAR", "what separates the cells of csv or tsv",
     [](Settings& s, Value delimiter) { s.delimiter = parse_delimiter(delimiter); }},
    {records, "header", 0, "", "copy the first row of csv or tsv",
     [](Settings& s, Value) { s.header = true; }},
    {records, "allow-formulas", 0, "",
     "do not put an apostrophe before a cell that filtering turns into a spreadsheet formula",
     [](Settings& s, Value) { s.allow_formulas = true; }},
    {records, "on-error", 0, "ACTION", "what to do with a malformed or rejected record, instead of failing",
     [](Settings& s, Value action) { s.on_error = action; }, {"fail", "keep", "skip"}},
    {records, "max-record", 0, "SIZE", "a longer record is malformed; by default 64MiB",
     [](Settings& s, Value size) { s.max_record = parse_size(size); }},

    {reports, "progress", 0, "",
     "show the rate and the time left; the default on a terminal, for jobs over a second",
     [](Settings& s, Value) { s.progress = true; }},
    {reports, "no-progress", 0, "", "never show them",
     [](Settings& s, Value) { s.progress = false; }},
    {reports, "stats", 0, "", "print bytes, records, escapes and time to standard error",
     [](Settings& s, Value) { s.stats = true; }},
    {reports, "stats-json", 0, "FILE", "write the same to FILE, as JSON",
     [](Settings& s, Value path) { s.stats_json = parse_path(path); }},

    {serve, "listen", 0, "ADDRESS", "HOST:PORT, [IPV6]:PORT, :PORT (loopback) or unix:PATH",
     [](Settings& s, Value address) { s.listen = address; }},
    {serve, "connect", 0, "ADDRESS", "relay to this upstream instead of answering the client",
     [](Settings& s, Value address) { s.connect = address; }},
    {serve, "reply", 0, "PIPELINE", "filter what the upstream sends; by default it is unchanged",
     [](Settings& s, Value pipeline) { s.reply = pipeline; }},
    {serve, "max-connections", 0, "N", "how many clients are served at once; by default 10000",
     [](Settings& s, Value count) { s.max_connections = parse_count(count, 100'000'000); }},
    {serve, "idle-timeout", 0, "SECONDS", "end a connection that is silent this long; by default 300",
     [](Settings& s, Value seconds) { s.idle_timeout = parse_seconds(seconds); }},

    {general, "threads", 'j', "N", "how many threads may work; by default, the cores available",
     [](Settings& s, Value count) { s.threads = parse_count(count, 4096); }},
    {general, "max-output", 0, "SIZE",
     "fail beyond this much output for one input or connection, such as 500M or 2GiB",
     [](Settings& s, Value size) { s.max_output = parse_size(size); }},
    {general, "help", 'h', "", "show the usage and some examples",
     [](Settings& s, Value) { s.action = Action::help; }},
    {general, "version", 0, "", "show the version and the instruction set in use",
     [](Settings& s, Value) { s.action = Action::version; }},
  };
}
// clang-format on

}  // namespace

std::span<const Option> option_table() {
  static const std::vector<Option> table = make_table();
  return table;
}

std::string_view title_of(Section section) {
  switch (section) {
    case input: return "Input";
    case output: return "Output";
    case records: return "Records";
    case reports: return "Reports";
    case serve: return "Serve";
    default: return "General";
  }
}

}  // namespace escpipe::cli
