#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include <escpipe/detail/stream_operations.hpp>
#include <escpipe/net_error.hpp>
#include <escpipe/pipeline.hpp>
#include <escpipe/unchanged.hpp>

namespace escpipe {

/// An Asio stream that filters what is read from, and what is written to, the stream beneath it.
/// `NextLayer` is any asynchronous stream, or a reference to one.
///
/// As with a socket, one read and one write may be pending at a time, and the stream must stay
/// where it is until they complete. A filter's error comes after the output before it, as a code of
/// `filter_category()`, and every later operation in that direction fails with it too.
template <class NextLayer>
class FilteredStream {
 public:
  using next_layer_type = std::remove_reference_t<NextLayer>;
  using executor_type = typename next_layer_type::executor_type;
  using is_filtered_stream = void;

  /// Each direction allocates this much when it is first used.
  static constexpr std::size_t buffer_size = 16 * 1024;

  FilteredStream(NextLayer next, Pipeline read_filter, Pipeline write_filter = unchanged())
      : next_(std::forward<NextLayer>(next)),
        read_filter_(std::move(read_filter)),
        write_filter_(std::move(write_filter)) {}

  executor_type get_executor() noexcept { return next_.get_executor(); }
  next_layer_type& next_layer() noexcept { return next_; }
  const next_layer_type& next_layer() const noexcept { return next_; }
  /// What `ssl::stream` asks of the stream beneath it.
  auto& lowest_layer() noexcept { return next_.lowest_layer(); }
  const auto& lowest_layer() const noexcept { return next_.lowest_layer(); }
  const Pipeline& read_filter() const noexcept { return read_filter_; }
  const Pipeline& write_filter() const noexcept { return write_filter_; }

  /// Completes with `(error_code, size_t)` as soon as one byte is decided. At the end of input, an
  /// unfinished escape is resolved and delivered before `eof`. It supports the types of
  /// cancellation that the next layer does, and over a socket loses nothing by one.
  template <class MutableBuffers,
            class Token = boost::asio::default_completion_token_t<executor_type>>
  auto async_read_some(const MutableBuffers& buffers, Token&& token = {}) {
    const auto out = first_with_bytes<boost::asio::mutable_buffer>(buffers);
    inlet_.buffer = allocated(read_buffer_);
    return boost::asio::async_compose<Token, void(detail::ErrorCode, std::size_t)>(
        detail::ReceiveOperation<next_layer_type>(next_, read_filter_, inlet_,
                                                  {static_cast<char*>(out.data()), out.size()}),
        token, next_);
  }

  /// Completes with `(error_code, size_t)`, the bytes taken from `buffers`, once all that they
  /// decide is written. After a terminal or partial cancellation, output that was left unsent goes
  /// out first on the next write or on `async_finish`. Over a stream that has a next layer of its
  /// own, such as TLS, a cancelled write cannot be resumed: later ones fail with `broken_pipe`.
  template <class ConstBuffers,
            class Token = boost::asio::default_completion_token_t<executor_type>>
  auto async_write_some(const ConstBuffers& buffers, Token&& token = {}) {
    const auto in = first_with_bytes<boost::asio::const_buffer>(buffers);
    outlet_.buffer = allocated(write_buffer_);
    return detail::async_send(next_, write_filter_, outlet_,
                              {static_cast<const char*>(in.data()), in.size()}, false,
                              std::forward<Token>(token));
  }

  /// Ends the written stream: sends what the filter holds, then half-closes a socket. Other
  /// streams, such as TLS, are the caller's to close. Completes with `(error_code)`. Reading can go
  /// on.
  template <class Token = boost::asio::default_completion_token_t<executor_type>>
  auto async_finish(Token&& token = {}) {
    outlet_.buffer = allocated(write_buffer_);
    return boost::asio::async_compose<Token, void(detail::ErrorCode)>(
        detail::FinishOperation<next_layer_type>{next_, write_filter_, outlet_}, token, next_);
  }

 private:
  template <class Buffer, class Buffers>
  static Buffer first_with_bytes(const Buffers& buffers) {
    const auto end = boost::asio::buffer_sequence_end(buffers);
    for (auto next = boost::asio::buffer_sequence_begin(buffers); next != end; ++next) {
      if (const Buffer buffer(*next); buffer.size() > 0) return buffer;
    }
    return {};
  }

  static std::span<char> allocated(std::unique_ptr<char[]>& buffer) {
    if (!buffer) buffer = std::make_unique_for_overwrite<char[]>(buffer_size);
    return {buffer.get(), buffer_size};
  }

  NextLayer next_;
  Pipeline read_filter_;
  Pipeline write_filter_;
  std::unique_ptr<char[]> read_buffer_;
  std::unique_ptr<char[]> write_buffer_;
  detail::Inlet inlet_;
  detail::Outlet outlet_;
};

/// A stream that is moved in is owned; one that is only named is referred to.
template <class Stream>
FilteredStream(Stream&&, Pipeline) -> FilteredStream<Stream>;
template <class Stream>
FilteredStream(Stream&&, Pipeline, Pipeline) -> FilteredStream<Stream>;

}  // namespace escpipe
