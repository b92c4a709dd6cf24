// html-decode:markup: every kernel and every chunking agrees with the machine, and a second pass
// finds nothing more, so the first has neither made a reference nor moved a token's end.

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "tests/support/streaming.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace escpipe;
  using namespace escpipe::testing;
  const std::string_view page(reinterpret_cast<const char*>(data), size);

  Pipeline machine = make_for(simd::InstructionSet::scalar, "html-decode:markup");
  const Outcome expected = whole(machine, page);
  if (whole(machine, expected.output).output != expected.output) std::abort();

  for (const simd::InstructionSet set : simd::available()) {
    Pipeline filter = make_for(set, "html-decode:markup");
    if (whole(filter, page) != expected) std::abort();
    if (stream(filter, page, always(1 + size % 37), always(1 + size % 301)) != expected)
      std::abort();
  }
  return 0;
}
