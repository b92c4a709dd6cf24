#include "engine/net/address.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include <escpipe/pipeline.hpp>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"
#include "engine/net/system.hpp"

namespace escpipe::net {
namespace {

constexpr std::string_view unix_prefix = "unix:";

[[noreturn]] void refuse(std::string_view address, const std::string& cause) {
  throw UsageError(fmt::format("bad address {}: {}", quote(address), cause));
}

bool is_host_name(std::string_view host) {
  constexpr ByteSet allowed = ascii::alphanumerics | ByteSet("-._");
  return std::ranges::all_of(host, [&](char byte) { return allowed.contains(byte); });
}

/// With an optional zone: fe80::1%eth0.
bool is_ipv6(std::string_view host) {
  const std::size_t percent = host.find('%');
  if (percent != std::string_view::npos && !is_host_name(host.substr(percent + 1))) return false;
  return is_ipv6_address(std::string(host.substr(0, percent)));
}

std::string parse_host(std::string_view host, std::string_view address) {
  if (host.empty()) return "127.0.0.1";
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
    if (!is_ipv6(host)) refuse(address, quote(host) + " is not an IPv6 address");
  } else if (is_ipv6(host)) {
    refuse(address, "an IPv6 address goes in brackets, as in [::1]:8080");
  } else if (!is_host_name(host)) {
    refuse(address, quote(host) + " is not a host name or an IP address");
  }
  return std::string(host);
}

std::uint16_t parse_port(std::string_view digits, std::string_view address) {
  std::uint16_t port = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, port);
  if (error != std::errc() || stop != end) refuse(address, "the port is a number from 0 to 65535");
  return port;
}

std::string parse_path(std::string_view path, std::string_view address) {
  if (path.empty() || path.size() > longest_socket_path()) {
    refuse(address, fmt::format("a socket's path has 1 to {} bytes", longest_socket_path()));
  }
  return std::string(path);
}

}  // namespace

Address parse_address(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) refuse(text, "it contains a NUL");
  if (text.starts_with(unix_prefix)) {
    return UnixAddress{parse_path(text.substr(unix_prefix.size()), text)};
  }
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || text.ends_with(']')) {
    refuse(text, "write HOST:PORT, [IPV6]:PORT, :PORT or unix:PATH");
  }
  return TcpAddress{parse_host(text.substr(0, colon), text),
                    parse_port(text.substr(colon + 1), text)};
}

std::string to_string(const Address& address) {
  if (const auto* local = std::get_if<UnixAddress>(&address)) {
    return std::string(unix_prefix) + local->path;
  }
  const auto& [host, port] = std::get<TcpAddress>(address);
  const bool needs_brackets = host.find(':') != std::string::npos;
  return needs_brackets ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

}  // namespace escpipe::net
