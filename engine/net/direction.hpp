#pragma once

#include <fmt/format.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <escpipe/pump.hpp>

#include "engine/net/endpoint.hpp"
#include "engine/net/system.hpp"

namespace escpipe::net {

using Clock = std::chrono::steady_clock;

/// One of the two ends of a connection.
struct Peer {
  /// For the log.
  const char* name;
  Socket socket;
  /// When an operation last began on the socket. Each begins because the one before it progressed.
  Clock::time_point last_active = Clock::now();
  std::size_t last_undelivered = 0;

  std::size_t undelivered() {
    return socket.is_open() ? undelivered_bytes(socket.native_handle()) : 0;
  }

  /// The system may hold megabytes for a slow reader, who then reads for long before a write ends.
  void note_deliveries() {
    const std::size_t left = undelivered();
    if (std::exchange(last_undelivered, left) != left) last_active = Clock::now();
  }

  void reset_on_close(bool enabled) {
    if (socket.is_open()) net::reset_on_close(socket.native_handle(), enabled);
  }
};

/// The bytes that flow from one peer to another. To its pump this is a stream that reads the first
/// and writes the second, which lets it see progress, limit the output, and tell who failed.
class Direction {
 public:
  Direction(Peer& from, Peer& to, std::uint64_t max_output)
      : from_(from), to_(to), max_output_(max_output) {}

  /// `on_end` is given the pump's error.
  template <class Handler>
  void start(Filter& filter, Handler on_end) {
    async_pump(*this, *this, filter, [this, on_end = std::move(on_end)](const ErrorCode& error) {
      finished_ = !error;
      on_end(error);
    });
  }

  /// Acts as if the input ended with what has been read.
  void end_input() {
    input_ended_ = true;
    ErrorCode ignored;
    from_.socket.cancel(ignored);
  }

  /// All the output is written, and its end too.
  bool finished() const { return finished_; }
  std::uint64_t bytes_read() const { return read_; }
  std::uint64_t bytes_written() const { return written_; }

  /// Why the pump ended with `error`. `filter_fault` words a fault of the filter.
  template <class Wording>
  std::string describe(const ErrorCode& error, const Wording& filter_fault) const {
    if (over_limit_) {
      return fmt::format("the output to {} is over the limit of {} bytes", to_.name, max_output_);
    }
    if (error.category() == filter_category()) {
      return fmt::format("from {}: {}", from_.name, filter_fault());
    }
    return fmt::format("cannot {} {}: {}", writing_ ? "write to" : "read from",
                       (writing_ ? to_ : from_).name, error.message());
  }

  // What follows is the stream that the pump uses.

  using executor_type = Executor;
  Executor get_executor() { return from_.socket.get_executor(); }

  /// An end is something to read, too.
  std::size_t available(ErrorCode& error) const {
    return input_ended_ ? 1 : from_.socket.available(error);
  }

  template <class Handler>
  void async_wait(Socket::wait_type type, Handler&& handler) {
    source().async_wait(type,
                        [this, handler = std::forward<Handler>(handler)](ErrorCode error) mutable {
                          handler(was_interrupted(from_, error) ? ErrorCode() : error);
                        });
  }

  template <class Handler>
  void async_read_some(asio::mutable_buffer buffer, Handler&& handler) {
    // A read of no bytes completes at once.
    source().async_read_some(input_ended_ ? asio::mutable_buffer() : buffer,
                             [this, handler = std::forward<Handler>(handler)](
                                 ErrorCode error, std::size_t size) mutable {
                               read_ += size;
                               if (input_ended_ && size == 0) error = asio::error::eof;
                               handler(error, size);
                             });
  }

  template <class Handler>
  void async_write_some(asio::const_buffer buffer, Handler&& handler) {
    const std::uint64_t room = max_output_ - written_;
    over_limit_ = room == 0;
    sink().async_write_some(
        asio::buffer(buffer, room), [this, handler = std::forward<Handler>(handler)](
                                        ErrorCode error, std::size_t size) mutable {
          written_ += size;
          if (was_interrupted(to_, error)) error = {};
          handler(over_limit_ ? ErrorCode(ErrorKind::limit_exceeded) : error, size);
        });
  }

  void shutdown(Socket::shutdown_type type, ErrorCode& error) { sink().shutdown(type, error); }

 private:
  /// `end_input` cancels all that is pending on the socket, in both directions. The pump goes on.
  static bool was_interrupted(const Peer& peer, const ErrorCode& error) {
    return error == asio::error::operation_aborted && peer.socket.is_open();
  }

  Socket& source() { return begin_on(from_, false); }
  Socket& sink() { return begin_on(to_, true); }

  Socket& begin_on(Peer& peer, bool writing) {
    writing_ = writing;
    peer.last_active = Clock::now();
    return peer.socket;
  }

  Peer& from_;
  Peer& to_;
  std::uint64_t max_output_;
  std::uint64_t read_ = 0;
  std::uint64_t written_ = 0;
  bool writing_ = false;
  bool over_limit_ = false;
  bool input_ended_ = false;
  bool finished_ = false;
};

}  // namespace escpipe::net
