// FilteredStream and async_pump, on real sockets.
#include <escpipe/filtered_stream.hpp>
#include <escpipe/pump.hpp>

#include <array>
#include <deque>
#include <optional>
#include <random>
#include <string>
#include <thread>

#include <gtest/gtest.h>
#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

#include <escpipe/escpipe.hpp>

#include "tests/support/repeated.hpp"

namespace escpipe {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

/// How an operation ended, once it has.
struct Outcome {
  std::optional<error_code> error;
  std::size_t size = 0;
  asio::cancellation_signal cancel;

  /// A callback that records here, and that `cancel` reaches.
  auto handler() {
    error.reset();
    return asio::bind_cancellation_slot(cancel.slot(), Recorder{this});
  }

  struct Recorder {
    Outcome* outcome;
    void operator()(error_code error, std::size_t size = 0) const {
      outcome->error = error;
      outcome->size = size;
    }
  };
};

/// `near` is the end under test, and the test plays `far`.
class Sockets : public testing::Test {
 protected:
  Sockets() {
    tcp::acceptor acceptor(context, {asio::ip::address_v4::loopback(), 0});
    far.connect(acceptor.local_endpoint());
    acceptor.accept(near);
    far.set_option(tcp::no_delay(true));
    near.set_option(tcp::no_delay(true));
    near.set_option(tcp::socket::send_buffer_size(64 * 1024));
  }

  /// Runs handlers until none is ready.
  void settle() {
    context.restart();
    while (context.poll() > 0) continue;
  }

  error_code await(const Outcome& outcome) {
    context.restart();
    while (!outcome.error && context.run_one_for(std::chrono::seconds(20)) > 0) continue;
    return outcome.error.value_or(asio::error::timed_out);
  }

  void far_sends(std::string_view text) { asio::write(far, asio::buffer(text)); }

  /// Up to `size` bytes, or all until the end of the stream.
  std::string far_receives(std::size_t size = std::string::npos) {
    std::string text;
    Outcome read;
    asio::async_read(far, asio::dynamic_buffer(text, size), read.handler());
    EXPECT_EQ(await(read), size == std::string::npos ? asio::error::eof : error_code());
    return text;
  }

  /// The bytes of one read, or its error's message.
  template <class Stream>
  std::string read_some(Stream& stream, std::size_t room = 64) {
    std::string text(room, '\0');
    Outcome read;
    stream.async_read_some(asio::buffer(text), read.handler());
    EXPECT_FALSE(read.error) << "the handler ran inside the initiating call";
    const error_code error = await(read);
    return error ? error.message() : text.substr(0, read.size);
  }

  asio::io_context context;
  tcp::socket near{context};
  tcp::socket far{context};
  Outcome outcome;
};

using FilteredStreamTest = Sockets;
using PumpTest = Sockets;

TEST_F(FilteredStreamTest, ReadsWhatIsDecidedAndHoldsTheRest) {
  FilteredStream stream(std::move(near), make_pipeline("url-decode"));
  far_sends("a%4");
  EXPECT_EQ(read_some(stream), "a");
  far_sends("1bc%");
  EXPECT_EQ(read_some(stream, 1), "A");
  EXPECT_EQ(read_some(stream, 0), "");
  EXPECT_EQ(read_some(stream), "bc");
  far.shutdown(tcp::socket::shutdown_send);
  EXPECT_EQ(read_some(stream), "%");
  EXPECT_EQ(read_some(stream), "End of file");
  EXPECT_EQ(read_some(stream), "End of file");
}

TEST_F(FilteredStreamTest, ReadErrorFollowsTheOutputBeforeItAndStays) {
  FilteredStream stream(near, make_pipeline("url-decode:strict"));
  far_sends("ok%zz");
  EXPECT_EQ(read_some(stream), "ok");
  EXPECT_EQ(read_some(stream), "malformed escape");
  EXPECT_EQ(read_some(stream), "malformed escape");
  EXPECT_EQ(stream.read_filter().error().offset, 2);
}

TEST_F(FilteredStreamTest, ResetIsNotAnEndOfInput) {
  FilteredStream stream(near, make_pipeline("url-decode"));
  far_sends("a%4");
  EXPECT_EQ(read_some(stream), "a");
  far.set_option(tcp::socket::linger(true, 0));
  far.close();
  EXPECT_EQ(read_some(stream), "Connection reset by peer");
}

TEST_F(FilteredStreamTest, CancelledReadLosesNothing) {
  FilteredStream stream(near, make_pipeline("url-decode"));
  std::array<char, 8> room{};
  far_sends("%4");
  stream.async_read_some(asio::buffer(room), outcome.handler());
  settle();
  outcome.cancel.emit(asio::cancellation_type::total);
  EXPECT_EQ(await(outcome), asio::error::operation_aborted);
  far_sends("1");
  EXPECT_EQ(read_some(stream), "A");
}

TEST_F(FilteredStreamTest, FinishSendsWhatIsHeldAndHalfCloses) {
  FilteredStream stream(near, unchanged(), make_pipeline("html-decode"));
  const std::array<asio::const_buffer, 3> pieces{asio::const_buffer(), asio::buffer("a&l", 3),
                                                 asio::buffer("t;&amp", 6)};
  asio::async_write(stream, pieces, outcome.handler());
  EXPECT_FALSE(await(outcome));
  EXPECT_EQ(far_receives(2), "a<");
  stream.async_finish(outcome.handler());
  EXPECT_EQ(far_receives(), "&");
  EXPECT_FALSE(await(outcome));

  far_sends("&lt;");
  EXPECT_EQ(read_some(stream), "&lt;");
  stream.async_write_some(asio::buffer("late", 4), outcome.handler());
  EXPECT_EQ(await(outcome), asio::error::shut_down);
}

TEST_F(FilteredStreamTest, WriteErrorFollowsTheOutputBeforeIt) {
  FilteredStream stream(near, unchanged(), make_pipeline("url-decode:strict"));
  stream.async_write_some(asio::buffer("ok%zz", 5), outcome.handler());
  EXPECT_EQ(await(outcome), ErrorKind::malformed_escape);
  EXPECT_EQ(far_receives(2), "ok");
}

TEST_F(FilteredStreamTest, CancelledWriteCanBeResumed) {
  FilteredStream stream(near, unchanged(), make_pipeline("url-encode"));
  const std::string spaces(1 << 20, ' ');
  stream.async_write_some(asio::buffer(spaces), outcome.handler());
  settle();
  outcome.cancel.emit(asio::cancellation_type::partial);
  ASSERT_EQ(await(outcome), asio::error::operation_aborted);
  const std::size_t taken = outcome.size;
  EXPECT_GT(taken, 0);

  stream.async_finish(outcome.handler());
  EXPECT_TRUE(far_receives() == repeated("%20", taken));
  EXPECT_FALSE(await(outcome));
}

TEST_F(FilteredStreamTest, CancelledWriteOverTlsFailsAllLaterOnes) {
  // Anonymous ciphers need no certificate.
  asio::ssl::context tls(asio::ssl::context::tlsv12);
  SSL_CTX_set_cipher_list(tls.native_handle(), "AECDH:@SECLEVEL=0");
  asio::ssl::stream<tcp::socket&> server(near, tls);
  asio::ssl::stream<tcp::socket&> client(far, tls);
  Outcome accepted;
  server.async_handshake(asio::ssl::stream_base::server, accepted.handler());
  client.async_handshake(asio::ssl::stream_base::client, outcome.handler());
  ASSERT_FALSE(await(outcome));
  ASSERT_FALSE(await(accepted));

  FilteredStream stream(server, unchanged(), make_pipeline("url-encode"));
  const std::string spaces(8 << 20, ' ');
  stream.async_write_some(asio::buffer(spaces), outcome.handler());
  settle();
  outcome.cancel.emit(asio::cancellation_type::terminal);
  ASSERT_EQ(await(outcome), asio::error::operation_aborted);

  stream.async_write_some(asio::buffer(spaces), outcome.handler());
  EXPECT_FALSE(outcome.error) << "the handler ran inside the initiating call";
  EXPECT_EQ(await(outcome), asio::error::broken_pipe);
  EXPECT_EQ(outcome.size, 0);
  stream.async_finish(outcome.handler());
  EXPECT_EQ(await(outcome), asio::error::broken_pipe);
}

TEST_F(FilteredStreamTest, WorksInCoroutines) {
  const auto echo = [](tcp::socket socket) -> asio::awaitable<void> {
    FilteredStream stream(std::move(socket), make_pipeline("url-decode"),
                          make_pipeline("html-encode"));
    std::array<char, 3> text{};
    co_await asio::async_read(stream, asio::buffer(text), asio::use_awaitable);
    co_await asio::async_write(stream, asio::buffer(text), asio::use_awaitable);
    co_await stream.async_finish(asio::use_awaitable);
  };
  far_sends("%3Cb%3E");
  asio::co_spawn(context, echo(std::move(near)), asio::detached);
  EXPECT_EQ(far_receives(), "&lt;b&gt;");
}

TEST_F(PumpTest, SendsDecidedBytesAtOnceThenFlushesAndHalfCloses) {
  Pipeline filter = make_pipeline("url-decode");
  async_pump(near, near, filter, outcome.handler());
  far_sends("a%4");
  EXPECT_EQ(far_receives(1), "a");
  far_sends("1%4");
  EXPECT_EQ(far_receives(1), "A");
  far.shutdown(tcp::socket::shutdown_send);
  EXPECT_EQ(far_receives(), "%4");
  EXPECT_FALSE(await(outcome));
}

TEST_F(PumpTest, SlowReaderStopsTheReading) {
  Pipeline filter = make_pipeline("url-decode");
  const std::string text(16 << 20, 'a');
  Outcome write;
  async_pump(near, near, filter, outcome.handler());
  asio::async_write(far, asio::buffer(text), write.handler());
  settle();
  EXPECT_LT(filter.stats(0).bytes_in, 1 << 20);
  EXPECT_TRUE(far_receives(text.size()) == text);
  EXPECT_FALSE(await(write));
}

TEST_F(PumpTest, ErrorLeavesTheStreamOpen) {
  Pipeline filter = make_pipeline("url-decode:strict");
  far_sends("ok%zz");
  async_pump(near, near, filter, outcome.handler());
  EXPECT_EQ(await(outcome), ErrorKind::malformed_escape);
  asio::write(near, asio::buffer("!", 1));
  EXPECT_EQ(far_receives(3), "ok!");
}

TEST_F(PumpTest, WorksInCoroutines) {
  const auto echo = [](tcp::socket socket) -> asio::awaitable<void> {
    Pipeline filter = make_pipeline("url-decode");
    co_await async_pump(socket, socket, filter, asio::use_awaitable);
  };
  far_sends("%41%");
  far.shutdown(tcp::socket::shutdown_send);
  asio::co_spawn(context, echo(std::move(near)), asio::detached);
  EXPECT_EQ(far_receives(), "A%");
}

TEST_F(PumpTest, CanBeCancelled) {
  Pipeline filter = unchanged();
  async_pump(near, near, filter, outcome.handler());
  settle();
  outcome.cancel.emit(asio::cancellation_type::terminal);
  EXPECT_EQ(await(outcome), asio::error::operation_aborted);
}

TEST_F(PumpTest, AnyPacketsThroughFilteredStreamsGiveTheWholeAnswer) {
  const std::string text = repeated("%26lt%3B%E6%97%A5 &%", 2000) + "%26amp";
  FilteredStream stream(near, make_pipeline("url-decode"), make_pipeline("url-encode"));
  Pipeline filter = make_pipeline("html-decode");
  async_pump(stream, stream, filter, outcome.handler());
  const std::jthread sender([&, socket = far.native_handle()] {
    std::mt19937 random(7);
    for (std::string_view rest = text; !rest.empty();) {
      const ssize_t sent = ::send(socket, rest.data(), std::min(rest.size(), 1 + random() % 9), 0);
      if (sent > 0) rest.remove_prefix(static_cast<std::size_t>(sent));
    }
    ::shutdown(socket, SHUT_WR);
  });
  EXPECT_EQ(far_receives(), make_pipeline("url-decode | html-decode | url-encode").apply(text));
  EXPECT_FALSE(await(outcome));
}

TEST_F(Sockets, TheLowestLayerIsTheSocket) {
  FilteredStream stream(near, unchanged());
  EXPECT_EQ(&stream.lowest_layer(), &near.lowest_layer());
  EXPECT_EQ(&std::as_const(stream).lowest_layer(), &near.lowest_layer());
}

TEST(PumpBuffer, OnlyAFewAreLargeAtOnce) {
  using detail::PumpBuffer;
  std::deque<PumpBuffer> lent(PumpBuffer::max_large_buffers);
  EXPECT_EQ(lent.back().output().size(), PumpBuffer::large_size / 2);
  EXPECT_EQ(PumpBuffer().output().size(), PumpBuffer::small_size / 2);
  lent.pop_front();
  EXPECT_EQ(PumpBuffer().output().size(), PumpBuffer::large_size / 2);
}

}  // namespace
}  // namespace escpipe
