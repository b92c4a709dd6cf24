// XML. The first line is also tried as a path.
#include "fuzz/records_harness.hpp"

using namespace escpipe::records;

namespace {

Options with_path(std::string_view path) {
  try {
    return Request({Format::xml, {std::string(path)}}, fuzzing::probe<false>).options;
  } catch (const escpipe::UsageError&) {
    return {Format::xml, {"a/b", "@k"}};
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input = fuzzing::text_of(data, size);
  fuzzing::check_identity(input, with_path(input.substr(0, input.find('\n'))));
  fuzzing::check_cuts(input, {Format::xml});

  // Decoding a document never fails, and gives a document.
  if (fuzzing::try_filter(input, {Format::xml}, fuzzing::probe<false>)) {
    const std::string decoded = fuzzing::filtered(input, {Format::xml}, fuzzing::decode);
    fuzzing::filtered(decoded, {Format::xml}, fuzzing::probe<false>);
  }
  return 0;
}
