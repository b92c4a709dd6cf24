// A charset gateway on Boost.Beast. It filters text responses as they stream, and respells queries
// and forms in the upstream's charset, if that is given.
//
//     example_proxy to-utf8 8080 localhost 8000 shift_jis
//
// It listens on loopback and serves one request for each connection.

#include <array>
#include <chrono>
#include <cstdint>
#include <exception>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http.hpp>
#include <boost/lexical_cast.hpp>

#include <escpipe/escpipe.hpp>
#include <escpipe/unchanged.hpp>

namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;

constexpr std::size_t piece_size = 64 * 1024;
constexpr std::chrono::seconds timeout{60};

struct Route {
  std::string response_pipeline;
  std::string request_pipeline;
  tcp::resolver::results_type upstream;
};

/// The upstream's side of one exchange.
struct Origin {
  beast::tcp_stream stream;
  beast::flat_buffer buffer;
  http::response_parser<http::buffer_body> parser;
};

bool is_filterable(const http::response_header<>& response) {
  return beast::iequals(response[http::field::content_type].substr(0, 5), "text/") &&
         response.count(http::field::content_encoding) == 0;
}

/// Builds the pipeline for the response's charset, and labels the response with the one it writes.
escpipe::Pipeline filter_for(http::response_header<>& response, const Route& route) {
  const std::string whole(response[http::field::content_type]);
  const std::string type = whole.substr(0, whole.find(';'));
  std::string label;
  for (const auto& [name, value] : http::param_list(std::string_view(whole).substr(type.size()))) {
    if (beast::iequals(name, "charset")) label = value;
  }
  escpipe::Pipeline filter = escpipe::make_pipeline(route.response_pipeline, {.charset = label});
  if (const std::string written(filter.traits().output_charset); !written.empty()) {
    response.set(http::field::content_type, type + "; charset=" + written);
  }
  response.erase(http::field::content_length);
  response.erase(http::field::etag);
  return filter;
}

void respell(http::request<http::string_body>& request, const Route& route) {
  escpipe::Pipeline filter = escpipe::make_pipeline(route.request_pipeline);
  const std::string target(request.target());
  const std::string path = target.substr(0, target.find('?'));
  request.target(path + filter.apply(target.substr(path.size())));
  const std::string form = "application/x-www-form-urlencoded";
  if (!beast::iequals(request[http::field::content_type].substr(0, form.size()), form)) return;
  request.body() = filter.apply(request.body());
  request.set(http::field::content_type, form);
  request.prepare_payload();
}

/// Sends the request on, asking for a body that can be filtered: whole and not compressed.
awaitable<void> forward(http::request<http::string_body>& request, Origin& origin) {
  for (const http::field field : {http::field::accept_encoding, http::field::range,
                                  http::field::expect, http::field::upgrade}) {
    request.erase(field);
  }
  request.set(http::field::connection, "close");
  co_await http::async_write(origin.stream, request, use_awaitable);

  // Beast reads no more at a time than the buffer has room for, and limits a body to 8 MB.
  origin.buffer.reserve(piece_size);
  origin.parser.body_limit(std::numeric_limits<std::uint64_t>::max());
  origin.parser.skip(request.method() == http::verb::head);
  co_await http::async_read_header(origin.stream, origin.buffer, origin.parser, use_awaitable);
}

/// Whatever has arrived of the body, which may be nothing but framing.
awaitable<std::string_view> read_piece(Origin& origin, std::span<char> room) {
  auto& body = origin.parser.get().body();
  body.data = room.data();
  body.size = room.size();
  origin.stream.expires_after(timeout);
  const auto [error, size] = co_await http::async_read_some(
      origin.stream, origin.buffer, origin.parser, asio::as_tuple(use_awaitable));
  if (error && error != http::error::need_buffer) throw beast::system_error(error);
  co_return std::string_view(room.data(), room.size() - body.size);
}

awaitable<void> write_piece(beast::tcp_stream& client, asio::const_buffer piece, bool chunked) {
  client.expires_after(timeout);
  if (chunked) {
    co_await asio::async_write(client, http::make_chunk(piece), use_awaitable);
  } else {
    co_await asio::async_write(client, piece, use_awaitable);
  }
}

/// Nothing is read while a write is pending, so a slow client slows the upstream down.
awaitable<void> stream_body(Origin& origin, escpipe::Pipeline& filter, beast::tcp_stream& client,
                            bool chunked) {
  std::array<char, piece_size> input;
  std::array<char, piece_size> output;
  std::string_view unread;
  for (escpipe::Step step; step.status != escpipe::Status::done;) {
    if (step.status == escpipe::Status::need_input) unread = co_await read_piece(origin, input);
    step = filter.step(unread, output, origin.parser.is_done());
    unread.remove_prefix(step.consumed);
    if (step.produced > 0) {
      co_await write_piece(client, asio::buffer(output, step.produced), chunked);
    }
    if (step.status == escpipe::Status::error) {
      throw std::runtime_error(filter.describe(filter.error()));
    }
  }
  if (chunked) co_await write_piece(client, asio::buffer("0\r\n\r\n", 5), false);
}

awaitable<void> exchange(beast::tcp_stream& client, const Route& route) {
  beast::flat_buffer buffer;
  http::request<http::string_body> request;
  client.expires_after(timeout);
  co_await http::async_read(client, buffer, request, use_awaitable);
  if (!route.request_pipeline.empty()) respell(request, route);

  Origin origin{beast::tcp_stream(client.get_executor())};
  origin.stream.expires_after(timeout);
  co_await origin.stream.async_connect(route.upstream, use_awaitable);
  co_await forward(request, origin);

  http::response<http::empty_body> response(origin.parser.get().base());
  const bool has_body = !origin.parser.is_done();
  const bool chunked = has_body && request.version() == 11;
  escpipe::Pipeline filter =
      is_filterable(response) ? filter_for(response, route) : escpipe::unchanged();
  response.erase(http::field::accept_ranges);
  response.version(request.version());
  response.set(http::field::connection, "close");
  if (has_body) response.chunked(chunked);

  http::response_serializer<http::empty_body> serializer(response);
  client.expires_after(timeout);
  co_await http::async_write_header(client, serializer, use_awaitable);
  if (has_body) co_await stream_body(origin, filter, client, chunked);
}

awaitable<void> serve_client(beast::tcp_stream client, const Route& route) {
  try {
    client.socket().set_option(tcp::no_delay(true));
    co_await exchange(client, route);
  } catch (const std::exception& failure) {
    std::cerr << "proxy: " << failure.what() << '\n';
    // A reset, so that the client cannot take a part for the whole.
    if (client.socket().is_open()) client.socket().set_option(tcp::socket::linger(true, 0));
    client.close();
  }
}

awaitable<void> accept_clients(tcp::acceptor& acceptor, const Route& route) {
  for (;;) {
    auto [error, socket] = co_await acceptor.async_accept(asio::as_tuple(use_awaitable));
    if (error) {
      asio::steady_timer pause(acceptor.get_executor(), std::chrono::milliseconds(100));
      co_await pause.async_wait(use_awaitable);
      continue;
    }
    asio::co_spawn(acceptor.get_executor(),
                   serve_client(beast::tcp_stream(std::move(socket)), route), asio::detached);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5 && argc != 6) {
    std::cerr << "usage: example_proxy PIPELINE PORT UPSTREAM_HOST UPSTREAM_PORT [CHARSET]\n";
    return 2;
  }
  asio::io_context context;
  const Route route{argv[1], argc == 6 ? std::string("url-normalize:to=") + argv[5] : "",
                    tcp::resolver(context).resolve(argv[3], argv[4])};
  // A bad pipeline fails here, not at the first request.
  escpipe::make_pipeline(route.response_pipeline);
  if (argc == 6) escpipe::make_pipeline(route.request_pipeline);
  const auto port = boost::lexical_cast<std::uint16_t>(argv[2]);
  tcp::acceptor acceptor(context, {asio::ip::address_v4::loopback(), port});
  std::cerr << "listening on " << acceptor.local_endpoint() << '\n';
  asio::co_spawn(context, accept_clients(acceptor, route), asio::detached);
  context.run();
} catch (const std::exception& failure) {
  std::cerr << "proxy: " << failure.what() << '\n';
  return 1;
}
