// A list of selectors is wrong usage, or else reads the same when it is given twice.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include <escpipe/pipeline.hpp>

#include "filters/page/parse/selectors.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace escpipe::page;
  const std::string text(reinterpret_cast<const char*>(data), size);
  std::vector<Selector> once;
  try {
    once = parse_selectors(text);
  } catch (const escpipe::UsageError&) {
    return 0;
  }
  if (once.empty() || once.size() > max_selectors) std::abort();
  if (2 * once.size() > max_selectors) return 0;
  std::vector<Selector> twice = once;
  twice.insert(twice.end(), once.begin(), once.end());
  if (parse_selectors(text + '+' + text) != twice) std::abort();
  return 0;
}
