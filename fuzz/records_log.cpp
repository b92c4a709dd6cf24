// Logs, and plain lines.
#include "fuzz/records_harness.hpp"

using namespace escpipe::records;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input = fuzzing::text_of(data, size);
  for (const Options& options :
       {Options{Format::lines}, {Format::log}, {Format::log, {"2", "u"}}}) {
    fuzzing::check_identity(input, options);
    fuzzing::check_cuts(input, options);
    fuzzing::check_shape(input, options);
  }
  return 0;
}
