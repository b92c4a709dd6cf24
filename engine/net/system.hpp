// All that the server needs of the operating system and Asio does not cover, which sockets and
// signals it does. Each system has one file that implements this, system_NAME.cpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace escpipe::net {

/// Of a socket that is open. The functions that take one ignore failure.
using SocketHandle = std::intptr_t;

/// Chooses whether closing the socket, or the end of the process, sends a reset.
void reset_on_close(SocketHandle socket, bool enabled);

/// Whether a server needs SO_REUSEADDR to listen again on the port that it has just left.
bool restart_needs_address_reuse();

/// How many of the bytes that were written the peer's system has not taken yet. 0 if unknown.
std::size_t undelivered_bytes(SocketHandle socket);

/// Makes writes wait sooner, so that `release_reserve` can make room for the end of a record even
/// if the peer has stopped reading.
void hold_reserve(SocketHandle socket);
void release_reserve(SocketHandle socket);

/// Without brackets or a zone.
bool is_ipv6_address(const std::string& text);

/// In bytes. Throws `UsageError` if the system has no Unix sockets.
std::size_t longest_socket_path();

/// The bytes of the `sockaddr` for a Unix socket.
std::string unix_socket_address(const std::string& path);

/// Whether `path` is the file of a Unix socket that nothing listens on, as a killed server leaves.
bool is_abandoned_socket(const std::string& path);

}  // namespace escpipe::net
