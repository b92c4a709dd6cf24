// A server that filters its connections. This header is free of Asio, which is slow to compile.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <limits>
#include <optional>
#include <string>

#include <escpipe/pipeline.hpp>
#include <escpipe/unchanged.hpp>

#include "engine/net/address.hpp"
#include "engine/records/format.hpp"

namespace escpipe::net {

/// The functions in here are called from any of the server's threads, and must not block.
struct ServerOptions {
  Address listen;
  /// Without one, each client gets its own bytes back.
  std::optional<Address> upstream;
  /// For what a client sends, and for what the upstream answers.
  std::function<Pipeline()> make_filter;
  std::function<Pipeline()> make_reply_filter = unchanged;
  /// In place of `make_filter`, if clients send records. The format must be line based.
  std::optional<records::Request> records;

  std::size_t threads = 1;
  std::size_t max_connections = 0;
  /// How long a connection may move no byte in either direction. Zero is no limit.
  std::chrono::milliseconds idle_timeout{};
  /// How long connections may go on after the signal to stop.
  std::optional<std::chrono::milliseconds> drain_timeout;
  /// For each direction of a connection.
  std::uint64_t max_output = std::numeric_limits<std::uint64_t>::max();

  /// Given the address, with its real port, once clients can connect.
  std::function<void(const Address&)> on_ready;
  /// Given one line, without its end, for each thing that goes wrong.
  std::function<void(const std::string&)> log;
  /// Words the fault of a record for that line.
  std::function<std::string(const std::exception&)> describe;
};

/// What has become of the connections, and of the bytes that their clients sent.
struct Traffic {
  std::uint64_t connections_done = 0;
  std::uint64_t connections_failed = 0;
  std::uint64_t bytes_in = 0;
  std::uint64_t bytes_out = 0;
  /// Without records, only its stages.
  records::Ledger ledger;

  void add(const Traffic& other) {
    connections_done += other.connections_done;
    connections_failed += other.connections_failed;
    bytes_in += other.bytes_in;
    bytes_out += other.bytes_out;
    ledger.add(other.ledger);
  }
};

/// Serves until SIGTERM or SIGINT, then stops accepting and returns when the last connection has
/// ended. A second signal has its default effect. Throws if the server cannot start.
Traffic serve(const ServerOptions& options);

}  // namespace escpipe::net
