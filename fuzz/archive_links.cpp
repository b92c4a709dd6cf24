// A page's URL, a base and a link, on three lines: what they resolve to is printable ASCII, and
// resolves to itself.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "tools/archive/extract/link_resolver.hpp"
#include "tools/archive/framing/header_block.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using escpipe::archive::take_until;
  static escpipe::archive::LinkResolver resolver;
  const auto charsets = escpipe::charset::all_charsets();
  std::string_view lines(reinterpret_cast<const char*>(data), size);
  resolver.start(take_until(lines, '\n'), charsets[size % charsets.size()]);
  resolver.rebase(take_until(lines, '\n'));
  const std::optional<std::string> url = resolver.resolve(lines);
  if (!url) return 0;
  if (!std::ranges::all_of(*url, [](char byte) { return byte > ' ' && byte <= '~'; })) std::abort();
  if (!url->starts_with("http://") && !url->starts_with("https://")) std::abort();
  resolver.start(std::nullopt);
  // libidn2 does not read every Punycode label that it writes.
  if (url->find("xn--") == std::string::npos && resolver.resolve(*url) != url) std::abort();
  return 0;
}
