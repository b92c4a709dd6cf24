// CSV and TSV, with their delimiters and headers.
#include "fuzz/records_harness.hpp"

using namespace escpipe::records;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input = fuzzing::text_of(data, size);
  fuzzing::check_identity(input, {Format::csv});
  fuzzing::check_identity(input, {Format::csv, {"u", "2"}});
  fuzzing::check_identity(input, {Format::csv, {"1,2"}});
  fuzzing::check_identity(input, {.format = Format::tsv, .header = true});
  fuzzing::check_shape(input, {.format = Format::csv, .delimiter = ','});
  fuzzing::check_shape(input, {Format::tsv});
  fuzzing::check_cuts(input, {Format::csv});
  fuzzing::check_cuts(input, {Format::csv, {"u,2"}});
  return 0;
}
