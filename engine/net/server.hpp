// The server behind `escpipe serve`. This header is free of Asio, which is slow to compile.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>

#include <escpipe/pipeline.hpp>
#include <escpipe/unchanged.hpp>

#include "engine/net/address.hpp"

namespace escpipe::net {

/// The functions in here are called from any of the server's threads.
struct ServerOptions {
  Address listen;
  /// Without one, each client gets its own bytes back.
  std::optional<Address> upstream;
  /// For what a client sends, and for what the upstream answers.
  std::function<Pipeline()> make_filter;
  std::function<Pipeline()> make_reply_filter = unchanged;

  std::size_t threads = 1;
  std::size_t max_connections = 0;
  /// How long a connection may move no byte in either direction.
  std::chrono::milliseconds idle_timeout{};
  /// For each direction of a connection.
  std::uint64_t max_output = std::numeric_limits<std::uint64_t>::max();

  /// Given the address, with its real port, once clients can connect.
  std::function<void(const Address&)> on_ready;
  /// Given one line, without its end, for each connection that fails.
  std::function<void(const std::string&)> log;
};

/// Serves until SIGTERM or SIGINT, then stops accepting and returns when the last connection has
/// ended. A second signal has its default effect. Throws if the server cannot start.
void serve(const ServerOptions& options);

}  // namespace escpipe::net
