// html-text and html-links: every kernel and cut agrees with the machine, on what a record can
// hold.

#include <cstdint>
#include <string_view>

#include "tests/filters/page/page_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  escpipe::testing::check_text_and_links({reinterpret_cast<const char*>(data), size});
  return 0;
}
