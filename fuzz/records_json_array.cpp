// JSON in any layout. What comes out is checked by simdjson's DOM parser.
#include <simdjson.h>

#include "fuzz/records_harness.hpp"

using namespace escpipe::records;

namespace {

bool is_one_value(const std::string& text) {
  simdjson::dom::parser parser;
  return parser.parse(text).error() == simdjson::SUCCESS;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string input(fuzzing::text_of(data, size));
  fuzzing::check_identity(input, {Format::json, {".[].a"}});
  fuzzing::check_cuts(input, {Format::json});

  const std::string array = '[' + input + ']';
  if (is_one_value(array)) {
    fuzzing::require(is_one_value(fuzzing::filtered(array, {Format::json}, fuzzing::decode)));
  }
  // Skipping bad records leaves none.
  const Options skip{.format = Format::json, .on_error = OnError::skip};
  if (const auto good = fuzzing::try_filter(array, skip, fuzzing::decode)) {
    fuzzing::filtered(*good, {Format::json}, fuzzing::probe<false>);
  }
  return 0;
}
