// JSONL and CDXJ. The first line is also tried as a path, and against simdjson's DOM parser.
#include <simdjson.h>

#include "fuzz/records_harness.hpp"

using namespace escpipe::records;

namespace {

void check_validity(std::string_view line) {
  bool accepted = true;
  try {
    fuzzing::filtered('\n' + std::string(line), {Format::jsonl}, fuzzing::probe<false>);
  } catch (const RecordError&) {
    accepted = false;
  }
  simdjson::dom::parser parser;
  const simdjson::error_code error = parser.parse(line.data(), line.size()).error();
  // The DOM refuses huge numbers, Python's too, and lone surrogates, lets a NUL end a lone scalar,
  // and has a depth limit of its own.
  const bool comparable = error != simdjson::NUMBER_ERROR && error != simdjson::STRING_ERROR &&
                          error != simdjson::EMPTY && error != simdjson::DEPTH_ERROR &&
                          line.find('\0') == npos && line.find("NaN") == npos &&
                          line.find("Infinity") == npos;
  if (comparable) fuzzing::require(accepted == (error == simdjson::SUCCESS));
}

Options with_path(std::string_view path) {
  try {
    check_json_paths(std::array{std::string(path)});
    return {Format::jsonl, {std::string(path)}};
  } catch (const escpipe::UsageError&) {
    return {Format::jsonl, {".a[].b"}};
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input = fuzzing::text_of(data, size);
  const std::string_view first_line = input.substr(0, input.find('\n'));
  check_validity(first_line);
  fuzzing::check_identity(input, with_path(first_line));
  fuzzing::check_shape(input, {Format::jsonl});
  fuzzing::check_shape(input, {Format::cdxj});
  return 0;
}
