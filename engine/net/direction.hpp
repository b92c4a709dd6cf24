#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <escpipe/pump.hpp>

#include "engine/net/endpoint.hpp"

namespace escpipe::net {

using Clock = std::chrono::steady_clock;

/// One of the two ends of a connection.
struct Peer {
  /// For the log.
  const char* name;
  Socket socket;
  /// When an operation last began on the socket. Each begins because the one before it progressed.
  Clock::time_point last_active = Clock::now();
};

/// The bytes that flow from one peer to another. To its pump this is a stream that reads the first
/// and writes the second, which lets it see progress, limit the output, and tell who failed.
class Direction {
 public:
  Direction(Peer& from, Peer& to, Pipeline filter, std::uint64_t max_output)
      : from_(from), to_(to), filter_(std::move(filter)), max_output_(max_output) {}

  template <class Handler>
  void start(Handler on_end) {
    async_pump(*this, *this, filter_, std::move(on_end));
  }

  /// Why the pump ended with `error`.
  std::string describe(const ErrorCode& error) const {
    if (over_limit_) {
      return "the output to " + std::string(to_.name) + " is over the limit of " +
             std::to_string(max_output_) + " bytes";
    }
    if (error.category() == filter_category()) {
      return "from " + std::string(from_.name) + ": " + filter_.describe(filter_.error());
    }
    const std::string action = writing_ ? "cannot write to " : "cannot read from ";
    return action + (writing_ ? to_ : from_).name + ": " + error.message();
  }

  // What follows is the stream that the pump uses.

  using executor_type = Executor;
  Executor get_executor() { return from_.socket.get_executor(); }

  std::size_t available(ErrorCode& error) const { return from_.socket.available(error); }

  template <class Handler>
  void async_wait(Socket::wait_type type, Handler&& handler) {
    source().async_wait(type, std::forward<Handler>(handler));
  }

  template <class Handler>
  void async_read_some(asio::mutable_buffer buffer, Handler&& handler) {
    source().async_read_some(buffer, std::forward<Handler>(handler));
  }

  template <class Handler>
  void async_write_some(asio::const_buffer buffer, Handler&& handler) {
    const std::uint64_t room = max_output_ - written_;
    over_limit_ = room == 0;
    sink().async_write_some(
        asio::buffer(buffer, room), [this, handler = std::forward<Handler>(handler)](
                                        ErrorCode error, std::size_t size) mutable {
          written_ += size;
          handler(over_limit_ ? ErrorCode(ErrorKind::limit_exceeded) : error, size);
        });
  }

  void shutdown(Socket::shutdown_type type, ErrorCode& error) { sink().shutdown(type, error); }

 private:
  Socket& source() { return begin_on(from_, false); }
  Socket& sink() { return begin_on(to_, true); }

  Socket& begin_on(Peer& peer, bool writing) {
    writing_ = writing;
    peer.last_active = Clock::now();
    return peer.socket;
  }

  Peer& from_;
  Peer& to_;
  Pipeline filter_;
  std::uint64_t max_output_;
  std::uint64_t written_ = 0;
  bool writing_ = false;
  bool over_limit_ = false;
};

}  // namespace escpipe::net
