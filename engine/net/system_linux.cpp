#include <arpa/inet.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <limits>

#include "engine/net/system.hpp"

namespace escpipe::net {
namespace {

template <class Value>
void set_option(SocketHandle socket, int level, int name, const Value& value) {
  ::setsockopt(static_cast<int>(socket), level, name, &value, sizeof value);
}

sockaddr_un address_of(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, longest_socket_path());
  return address;
}

}  // namespace

void reset_on_close(SocketHandle socket, bool enabled) {
  // Set through Asio, the option would be undone by the socket's destructor.
  set_option(socket, SOL_SOCKET, SO_LINGER, linger{.l_onoff = enabled, .l_linger = 0});
}

bool restart_needs_address_reuse() { return true; }

std::size_t undelivered_bytes(SocketHandle socket) {
  int count = 0;
  return ::ioctl(static_cast<int>(socket), SIOCOUTQ, &count) == 0 ? count : 0;
}

void hold_reserve(SocketHandle socket) {
  constexpr int most_unsent = 128 * 1024;
  set_option(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, most_unsent);
}

void release_reserve(SocketHandle socket) {
  // The system cuts this down to net.core.wmem_max, which may be below what it has tuned it to.
  constexpr int wanted = 4 << 20;
  constexpr std::size_t always_granted = 400 * 1024;
  if (undelivered_bytes(socket) < always_granted) set_option(socket, SOL_SOCKET, SO_SNDBUF, wanted);
  set_option(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, std::numeric_limits<int>::max());
}

bool is_ipv6_address(const std::string& text) {
  in6_addr parsed{};
  return ::inet_pton(AF_INET6, text.c_str(), &parsed) == 1;
}

std::size_t longest_socket_path() { return sizeof(sockaddr_un::sun_path) - 1; }

std::string unix_socket_address(const std::string& path) {
  const sockaddr_un address = address_of(path);
  return {reinterpret_cast<const char*>(&address), offsetof(sockaddr_un, sun_path) + path.size()};
}

bool is_abandoned_socket(const std::string& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0 || !S_ISSOCK(status.st_mode)) return false;
  const int probe = ::socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (probe < 0) return false;
  const sockaddr_un address = address_of(path);
  const bool refused =
      ::connect(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
      errno == ECONNREFUSED;
  ::close(probe);
  return refused;
}

}  // namespace escpipe::net
