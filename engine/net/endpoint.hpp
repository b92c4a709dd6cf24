// Between addresses as users write them and as sockets take them. One socket type serves TCP and
// Unix alike.
#pragma once

#include <fmt/format.h>

#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include "engine/core/wording.hpp"
#include "engine/net/address.hpp"
#include "engine/net/system.hpp"

namespace escpipe::net {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;
using Executor = asio::io_context::executor_type;
using Protocol = asio::generic::stream_protocol;
using Endpoint = Protocol::endpoint;
using Socket = asio::basic_stream_socket<Protocol, Executor>;

inline bool is_tcp(const Endpoint& endpoint) {
  const int family = endpoint.protocol().family();
  return family == asio::ip::tcp::v4().family() || family == asio::ip::tcp::v6().family();
}

/// For an endpoint that `is_tcp`.
inline TcpAddress tcp_address(const Endpoint& endpoint) {
  asio::ip::tcp::endpoint tcp;
  std::memcpy(tcp.data(), endpoint.data(), endpoint.size());
  return {tcp.address().to_string(), tcp.port()};
}

/// The endpoints that `address` stands for, best first. Throws if there are none.
inline std::vector<Endpoint> resolve(const Executor& executor, const Address& address) {
  if (const auto* local = std::get_if<UnixAddress>(&address)) {
    const std::string bytes = unix_socket_address(local->path);
    return {Endpoint(bytes.data(), bytes.size())};
  }
  const auto& [host, port] = std::get<TcpAddress>(address);
  asio::ip::basic_resolver<asio::ip::tcp, Executor> resolver(executor);
  ErrorCode error;
  const auto found =
      resolver.resolve(host, std::to_string(port), asio::ip::resolver_base::numeric_service, error);
  if (error) {
    throw std::runtime_error(fmt::format("cannot resolve {}: {}", quote(host), error.message()));
  }
  std::vector<Endpoint> endpoints;
  for (const auto& entry : found) endpoints.emplace_back(entry.endpoint());
  return endpoints;
}

}  // namespace escpipe::net
