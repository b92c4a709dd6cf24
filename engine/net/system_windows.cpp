#include <winsock2.h>
#include <ws2tcpip.h>

#include <escpipe/pipeline.hpp>

#include "engine/net/system.hpp"

namespace escpipe::net {
namespace {

[[noreturn]] void refuse_unix_socket() {
  throw UsageError("on Windows an address must be TCP's, such as :8080");
}

}  // namespace

void reset_on_close(SocketHandle socket, bool enabled) {
  const linger option{.l_onoff = enabled, .l_linger = 0};
  ::setsockopt(socket, SOL_SOCKET, SO_LINGER, reinterpret_cast<const char*>(&option),
               sizeof option);
}

// Here the option would let a second server take a port that is in use.
bool restart_needs_address_reuse() { return false; }

std::size_t undelivered_bytes(SocketHandle /*socket*/) { return 0; }

void hold_reserve(SocketHandle /*socket*/) {}

void release_reserve(SocketHandle socket) {
  constexpr int wanted = 4 << 20;
  ::setsockopt(socket, SOL_SOCKET, SO_SNDBUF, reinterpret_cast<const char*>(&wanted),
               sizeof wanted);
}

bool is_ipv6_address(const std::string& text) {
  in6_addr parsed{};
  return ::inet_pton(AF_INET6, text.c_str(), &parsed) == 1;
}

std::size_t longest_socket_path() { refuse_unix_socket(); }

std::string unix_socket_address(const std::string& /*path*/) { refuse_unix_socket(); }

bool is_abandoned_socket(const std::string& /*path*/) { return false; }

}  // namespace escpipe::net
