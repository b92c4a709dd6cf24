// A URL and a link, one a line: what they resolve to resolves to itself.

#include <cstdint>
#include <cstdlib>

#include "tools/archive/extract/link_resolver.hpp"
#include "tools/archive/framing/header_block.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static escpipe::archive::LinkResolver resolver;
  std::string_view link(reinterpret_cast<const char*>(data), size);
  resolver.start(escpipe::archive::take_until(link, '\n'));
  const std::optional<std::string> url = resolver.resolve(link);
  if (!url) return 0;
  if (!url->starts_with("http://") && !url->starts_with("https://")) std::abort();
  resolver.start(std::nullopt);
  if (resolver.resolve(*url) != url) std::abort();
  return 0;
}
