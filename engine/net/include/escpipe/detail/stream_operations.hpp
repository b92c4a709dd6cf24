// Reading and writing through a filter, as Asio composed operations. Not part of the interface.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

#include <boost/asio/buffer.hpp>
#include <boost/asio/cancellation_state.hpp>
#include <boost/asio/compose.hpp>
#include <boost/asio/error.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/socket_base.hpp>

#include <escpipe/filter.hpp>
#include <escpipe/net_error.hpp>

namespace escpipe::detail {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;

inline ErrorCode error_of(const Filter& failed) {
  const ErrorKind kind = failed.error().kind;
  return kind == ErrorKind::none ? ErrorKind::other : kind;
}

template <class Operation>
bool is_cancelled(Operation& self) {
  return self.get_cancellation_state().cancelled() != asio::cancellation_type::none;
}

/// Tells the peer that nothing more is coming, if the stream has a way to say only that.
template <class Stream>
void half_close(Stream& stream, ErrorCode& error) {
  if constexpr (requires { stream.shutdown(asio::socket_base::shutdown_send, error); }) {
    stream.shutdown(asio::socket_base::shutdown_send, error);
  } else if constexpr (requires { stream.socket(); }) {
    half_close(stream.socket(), error);
  }
}

/// What lies between a stream and the filter that reads it.
struct Inlet {
  std::span<char> buffer;
  std::string_view unread;
  bool ended = false;
  Status status = Status::need_input;

  bool starved() const { return status == Status::need_input && unread.empty() && !ended; }
};

/// Reads until the filter decides at least one byte. Completes with the number put in `out`.
template <class Stream>
class ReceiveOperation {
 public:
  ReceiveOperation(Stream& stream, Filter& filter, Inlet& inlet, std::span<char> out)
      : stream_(stream), filter_(filter), inlet_(inlet), out_(out) {}

  template <class Self>
  void operator()(Self& self) {
    if (std::exchange(started_, true)) return deliver(self);
    self.reset_cancellation_state(asio::enable_total_cancellation());
    if (inlet_.starved() && !out_.empty()) return read(self);
    asio::post(stream_.get_executor(), std::move(self));
  }

  template <class Self>
  void operator()(Self& self, ErrorCode error, std::size_t size) {
    inlet_.unread = {inlet_.buffer.data(), size};
    inlet_.ended = error == asio::error::eof;
    if (error && !inlet_.ended) return self.complete(error, 0);
    deliver(self);
  }

 private:
  template <class Self>
  void read(Self& self) {
    if (is_cancelled(self)) return self.complete(asio::error::operation_aborted, 0);
    stream_.async_read_some(asio::buffer(inlet_.buffer.data(), inlet_.buffer.size()),
                            std::move(self));
  }

  template <class Self>
  void deliver(Self& self) {
    if (out_.empty()) return self.complete({}, 0);
    const Step step = filter_.step(inlet_.unread, out_, inlet_.ended);
    inlet_.unread.remove_prefix(step.consumed);
    inlet_.status = step.status;
    if (step.produced > 0) return self.complete({}, step.produced);
    if (step.status == Status::error) return self.complete(error_of(filter_), 0);
    if (step.status == Status::done) return self.complete(asio::error::eof, 0);
    read(self);
  }

  Stream& stream_;
  Filter& filter_;
  Inlet& inlet_;
  std::span<char> out_;
  bool started_ = false;
};

/// What lies between a filter and the stream that it writes.
struct Outlet {
  std::span<char> buffer;
  /// Outlives a cancelled operation, and is the first thing that the next one sends.
  std::string_view unsent;
  Status status = Status::need_input;
  /// A write has failed, and it is not known how much of it went out.
  bool broken = false;
};

/// A stream such as TLS, which may have sent more or less than an interrupted write reports.
template <class Stream>
concept Layered = requires(Stream& stream) { stream.next_layer(); } &&
                  !requires { typename Stream::is_filtered_stream; };

/// Filters `in` and writes all that it decides; if `last`, then ends the stream. Completes with the
/// number of bytes that the filter took from `in`.
template <class Stream>
class SendOperation {
 public:
  SendOperation(Stream& stream, Filter& filter, Outlet& outlet, std::string_view in, bool last)
      : stream_(stream), filter_(filter), outlet_(outlet), in_(in), last_(last) {}

  template <class Self>
  void operator()(Self& self, ErrorCode error = {}, std::size_t written = 0) {
    const bool starting = !std::exchange(started_, true);
    if (starting) self.reset_cancellation_state(asio::enable_partial_cancellation());
    outlet_.unsent.remove_prefix(written);
    if (error && Layered<Stream>) outlet_.broken = true;
    if (error || ending_) return self.complete(error, consumed_);

    if (!outlet_.broken) {
      refill();
      if (!outlet_.unsent.empty()) return write(self);
    }
    // A handler must not run inside the call that starts its operation.
    if (starting) return asio::post(stream_.get_executor(), std::move(self));
    if (outlet_.broken) return self.complete(asio::error::broken_pipe, 0);
    if (outlet_.status == Status::error) return self.complete(error_of(filter_), consumed_);
    if (consumed_ < in_.size()) return self.complete(asio::error::shut_down, consumed_);
    if (last_) return end(self);
    self.complete({}, consumed_);
  }

 private:
  bool filter_has_work() const {
    if (outlet_.status == Status::need_input) return consumed_ < in_.size() || last_;
    return outlet_.status == Status::need_output;
  }

  void refill() {
    while (outlet_.unsent.empty() && filter_has_work()) {
      const Step step = filter_.step(in_.substr(consumed_), outlet_.buffer, last_);
      consumed_ += step.consumed;
      outlet_.unsent = {outlet_.buffer.data(), step.produced};
      outlet_.status = step.status;
    }
  }

  template <class Self>
  void write(Self& self) {
    if (is_cancelled(self)) return self.complete(asio::error::operation_aborted, consumed_);
    stream_.async_write_some(asio::const_buffer(outlet_.unsent.data(), outlet_.unsent.size()),
                             std::move(self));
  }

  template <class Self>
  void end(Self& self) {
    ending_ = true;
    if constexpr (requires { typename Stream::is_filtered_stream; }) {
      stream_.async_finish(std::move(self));
    } else {
      ErrorCode error;
      half_close(stream_, error);
      self.complete(error, consumed_);
    }
  }

  Stream& stream_;
  Filter& filter_;
  Outlet& outlet_;
  std::string_view in_;
  std::size_t consumed_ = 0;
  bool last_;
  bool started_ = false;
  bool ending_ = false;
};

template <class Stream, class Token>
auto async_send(Stream& stream, Filter& filter, Outlet& outlet, std::string_view in, bool last,
                Token&& token) {
  return asio::async_compose<Token, void(ErrorCode, std::size_t)>(
      SendOperation<Stream>(stream, filter, outlet, in, last), token, stream);
}

/// Sends what the filter holds and ends the stream. Completes with the error alone.
template <class Stream>
struct FinishOperation {
  Stream& stream;
  Filter& filter;
  Outlet& outlet;

  template <class Self>
  void operator()(Self& self) {
    self.reset_cancellation_state(asio::enable_partial_cancellation());
    async_send(stream, filter, outlet, {}, true, std::move(self));
  }

  template <class Self>
  void operator()(Self& self, ErrorCode error, std::size_t /*consumed*/) {
    self.complete(error);
  }
};

}  // namespace escpipe::detail
