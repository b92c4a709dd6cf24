// to-utf8: every kernel and cut agrees with the machine, on valid UTF-8 with no stale label.

#include <cstdint>
#include <string_view>

#include "tests/filters/page/page_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  escpipe::testing::check_to_utf8({reinterpret_cast<const char*>(data), size});
  return 0;
}
