#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include <escpipe/detail/pump_buffer.hpp>
#include <escpipe/detail/stream_operations.hpp>
#include <escpipe/filter.hpp>
#include <escpipe/net_error.hpp>
#include <escpipe/unchanged.hpp>

namespace escpipe {
namespace detail {

/// A stream that, like a socket, can wait for input without being given a buffer.
template <class Stream>
concept Waitable = requires(Stream& stream, ErrorCode& error, void (*handler)(ErrorCode)) {
  stream.available(error);
  stream.async_wait(asio::socket_base::wait_read, handler);
};

template <class From, class To>
class PumpOperation {
 public:
  PumpOperation(From& from, To& to, Filter& filter) : from_(from), to_(to), filter_(filter) {}

  template <class Self>
  void operator()(Self& self, ErrorCode error = {}, std::size_t size = 0) {
    const bool input_ends = phase_ == Phase::reading && error == asio::error::eof;
    if (phase_ == Phase::finishing || (error && !input_ends)) return complete(self, error);
    if (is_cancelled(self)) return complete(self, asio::error::operation_aborted);
    if (phase_ == Phase::waiting) return read(self);
    if (phase_ == Phase::reading) return send(self, size, input_ends);
    await_input(self);
  }

 private:
  enum class Phase { starting, waiting, reading, sending, finishing };

  /// On the heap, because Asio moves an operation while others point into this.
  struct InFlight {
    PumpBuffer buffer;
    Outlet outlet{.buffer = buffer.output()};
  };

  template <class Self>
  void await_input(Self& self) {
    if constexpr (Waitable<From>) {
      ErrorCode reported_by_wait;
      if (from_.available(reported_by_wait) == 0) {
        in_flight_.reset();
        phase_ = Phase::waiting;
        return from_.async_wait(asio::socket_base::wait_read, std::move(self));
      }
    }
    read(self);
  }

  template <class Self>
  void read(Self& self) {
    if (!in_flight_) in_flight_ = std::make_unique<InFlight>();
    const std::span<char> input = in_flight_->buffer.input();
    phase_ = Phase::reading;
    from_.async_read_some(asio::buffer(input.data(), input.size()), std::move(self));
  }

  template <class Self>
  void send(Self& self, std::size_t size, bool last) {
    phase_ = last ? Phase::finishing : Phase::sending;
    async_send(to_, filter_, in_flight_->outlet, {in_flight_->buffer.input().data(), size}, last,
               std::move(self));
  }

  template <class Self>
  void complete(Self& self, ErrorCode error) {
    in_flight_.reset();
    self.complete(error);
  }

  From& from_;
  To& to_;
  Filter& filter_;
  std::unique_ptr<InFlight> in_flight_;
  Phase phase_ = Phase::starting;
};

}  // namespace detail

/// Moves all of `from` through `filter` to `to`, which may be the same stream. All three must
/// outlive the operation. Completes with `(error_code)`, and supports terminal cancellation.
///
/// Decided bytes are written at once, and nothing more is read until they are. While it waits on a
/// socket, the pump holds no buffer. At the end of `from` it sends what the filter holds, then
/// half-closes `to` if that is a socket or finishes it if it is a `FilteredStream`. After an error
/// `to` is left open, so that the caller can abort it rather than end it.
template <class From, class To,
          class Token = boost::asio::default_completion_token_t<typename From::executor_type>>
auto async_pump(From& from, To& to, Filter& filter, Token&& token = {}) {
  return boost::asio::async_compose<Token, void(boost::system::error_code)>(
      detail::PumpOperation<From, To>(from, to, filter), token, from, to);
}

}  // namespace escpipe
