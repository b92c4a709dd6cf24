#include "engine/records/request.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <utility>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"

namespace escpipe::records {
namespace {

void check_delimiter(char delimiter, Format format) {
  if (!ascii::is_ascii(delimiter) || delimiter == '\r' || delimiter == '\n' ||
      (delimiter == '"' && format == Format::csv)) {
    throw UsageError("the delimiter cannot be " + quote({&delimiter, 1}));
  }
}

bool is_numeral(std::string_view field) {
  return !field.empty() && std::ranges::all_of(field, ascii::is_digit);
}

std::size_t position_of(std::string_view field) {
  std::size_t number = 0;
  if (is_numeral(field)) std::from_chars(field.data(), field.data() + field.size(), number);
  if (number == 0) throw UsageError("bad field " + quote(field) + ": expected a number from 1");
  return number - 1;
}

Constraints constraints_of(const Options& options, Constraints constraints) {
  constraints.whole_values = true;
  ByteSet& keep = constraints.keep;
  switch (options.format) {
    case Format::lines: keep = keep | ByteSet("\r\n"); break;
    case Format::tsv:
      keep = keep | ByteSet("\t\r\n");
      keep.insert(options.delimiter.value_or('\t'));
      break;
    case Format::log: keep = keep | ByteSet(" \"\\[]\x7F") | ByteSet::range(0x00, 0x1F); break;
    case Format::jsonl:
    case Format::cdxj: constraints.input_is_utf8 = constraints.output_must_be_utf8 = true; break;
    case Format::csv: break;
  }
  return constraints;
}

}  // namespace

Request::Request(Options wanted, PipelineFactory factory, const Constraints& known)
    : options(std::move(wanted)),
      make_pipeline(std::move(factory)),
      constraints(constraints_of(options, known)) {
  if (!is_table() && (options.delimiter || options.header || options.allow_formulas)) {
    throw UsageError("only csv and tsv have a delimiter, a header or formulas");
  }
  if (options.format == Format::lines && !options.fields.empty()) {
    throw UsageError("the format 'lines' has no fields, so " + quote(options.fields.front()) +
                     " selects nothing");
  }
  if (options.delimiter) check_delimiter(*options.delimiter, options.format);
  for (std::size_t index = 0; index < options.fields.size(); ++index) {
    const std::string& field = options.fields[index];
    if (is_json()) {
      paths.push_back(parse_json_path(field));
    } else if (is_table() && !is_numeral(field) && !ascii::trim(field).empty()) {
      named.push_back(index);
    } else {
      numbered.push_back({position_of(field), index});
    }
  }
  // A bad pipeline is refused now, even if no record ever comes.
  make_pipeline(constraints);
}

}  // namespace escpipe::records
