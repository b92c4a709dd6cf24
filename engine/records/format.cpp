#include "engine/records/format.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "engine/core/wording.hpp"
#include "engine/records/json/json_filter.hpp"
#include "engine/records/reader.hpp"

namespace escpipe::records {
namespace {

constexpr ByteSet controls = ByteSet::range(0x00, 0x1F);

constexpr std::array table{
    FormatType{.name = "lines",
               .help = "each line is one value",
               .has_fields = false,
               .is_line_based = true,
               .constraints = {.keep = ByteSet("\r\n")},
               .make_reader = make_lines_reader},
    FormatType{.name = "tsv",
               .help = "cells between tabs, by number or name",
               .is_table = true,
               .is_line_based = true,
               .constraints = {.keep = ByteSet("\t\r\n")},
               .make_reader = make_tsv_reader},
    FormatType{.name = "csv",
               .help = "cells that may be quoted, by number or name",
               .is_table = true,
               .make_reader = make_csv_reader},
    FormatType{.name = "log",
               .help = "access logs and CDX, by number or a name from #Fields",
               .is_line_based = true,
               .constraints = {.keep = controls | ByteSet(" \"\\[]\x7F")},
               .make_reader = make_log_reader},
    FormatType{.name = "jsonl",
               .help = "one JSON value a line, by a path such as .links[].url",
               .is_line_based = true,
               .constraints = json_constraints,
               .make_reader = make_jsonl_reader},
    FormatType{.name = "cdxj",
               .help = "an index of archives, by a path in each line's JSON",
               .is_line_based = true,
               .constraints = json_constraints,
               .make_reader = make_cdxj_reader},
    FormatType{.name = "json",
               .help = "JSON in any layout, by a path such as .[].url",
               .constraints = json_constraints,
               .make_reader = make_json_reader},
    FormatType{.name = "xml",
               .help = "text and attributes, by a path such as loc or row/@Body",
               .declares_charset = true,
               .constraints = {.keep = controls - ByteSet("\t\r\n"),
                               .input_is_utf8 = true,
                               .output_must_be_utf8 = true,
                               .keep_noncharacters = true},
               .make_reader = make_xml_reader},
};

}  // namespace

std::span<const FormatType> formats() { return table; }

const FormatType stream_by_line{
    .name = "lines", .has_fields = false, .make_reader = make_lines_reader};

Request::Request(const FormatType& type, Options wanted, PipelineFactory factory,
                 const Constraints& known_of_input)
    : format(type),
      options(std::move(wanted)),
      make_pipeline(std::move(factory)),
      known(known_of_input) {
  if (!format.is_table && (options.delimiter || options.header || options.allow_formulas)) {
    throw UsageError("only csv and tsv have a delimiter, a header or formulas");
  }
  if (!format.has_fields && !options.fields.empty()) {
    throw UsageError(fmt::format("the format '{}' has no fields, so {} selects nothing",
                                 format.name, quote(options.fields.front())));
  }
  format.check(*this);
}

Request::Request(const Options& wanted, PipelineFactory factory, const Constraints& known_of_input)
    : Request(table.at(static_cast<std::size_t>(wanted.format)), wanted, std::move(factory),
              known_of_input) {}

}  // namespace escpipe::records
