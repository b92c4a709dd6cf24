// html-markdown: every kernel and cut agrees with the machine, and no text becomes a tag.

#include <cstdint>
#include <string_view>

#include "tests/filters/page/page_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  escpipe::testing::check_markdown({reinterpret_cast<const char*>(data), size});
  return 0;
}
