// html-text and html-links: every kernel and cut agrees with the machine, on what a record can
// hold. The main content is whole lines of html-text:noscript, in order.

#include <cstdint>
#include <string_view>

#include "tests/filters/page/page_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view page(reinterpret_cast<const char*>(data), size);
  escpipe::testing::check_text_and_links(page);
  escpipe::testing::check_main_content(page);
  return 0;
}
