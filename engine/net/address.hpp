#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

namespace escpipe::net {

struct TcpAddress {
  /// A name, or an IP address without brackets.
  std::string host;
  std::uint16_t port = 0;

  bool operator==(const TcpAddress&) const = default;
};

struct UnixAddress {
  std::string path;

  bool operator==(const UnixAddress&) const = default;
};

using Address = std::variant<TcpAddress, UnixAddress>;

/// Reads HOST:PORT, [IPV6]:PORT, :PORT (loopback) or unix:PATH. Throws `UsageError`.
Address parse_address(std::string_view text);

/// In the form that `parse_address` reads.
std::string to_string(const Address& address);

}  // namespace escpipe::net
