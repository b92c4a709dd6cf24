// An address is either refused in one printable line, or survives being printed and read again.
#include "engine/net/address.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include <escpipe/pipeline.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using escpipe::net::parse_address;
  escpipe::net::Address address;
  try {
    address = parse_address({reinterpret_cast<const char*>(data), size});
  } catch (const escpipe::UsageError& refusal) {
    if (std::string_view(refusal.what()).find_first_of("\r\n") != std::string_view::npos) {
      std::abort();
    }
    return 0;
  }
  if (parse_address(to_string(address)) != address) std::abort();
  return 0;
}
