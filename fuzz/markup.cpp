// html-decode:markup: every kernel and cut agrees with the machine, and a second pass finds
// nothing.

#include <cstdint>
#include <string_view>

#include "tests/filters/page/page_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  escpipe::testing::check_markup({reinterpret_cast<const char*>(data), size});
  return 0;
}
