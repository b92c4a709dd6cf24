#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

#include <boost/asio/basic_socket_acceptor.hpp>

#include "engine/core/wording.hpp"
#include "engine/io/system.hpp"
#include "engine/net/endpoint.hpp"
#include "engine/net/system.hpp"

namespace escpipe::net {

/// A listening socket, which owns its file if it has one.
class Listener {
 public:
  using Acceptor = asio::basic_socket_acceptor<Protocol, Executor>;

  /// Listens on the first endpoint of `address` that allows it. Throws if none does.
  Listener(const Executor& executor, Address address)
      : acceptor_(executor), address_(std::move(address)) {
    std::string cause;
    for (const Endpoint& endpoint : resolve(executor, address_)) {
      try {
        listen(endpoint);
        return;
      } catch (const boost::system::system_error& failure) {
        cause = failure.code().message();
      }
    }
    throw std::runtime_error(
        fmt::format("cannot listen on {}: {}", printable(to_string(address_)), cause));
  }

  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { close(); }

  Acceptor& acceptor() { return acceptor_; }

  /// With the real port.
  const Address& address() const { return address_; }

  void close() noexcept {
    if (!acceptor_.is_open()) return;
    if (const auto* local = std::get_if<UnixAddress>(&address_)) io::remove_file(local->path);
    const Acceptor closing = std::move(acceptor_);
  }

 private:
  void listen(const Endpoint& endpoint) {
    const auto* local = std::get_if<UnixAddress>(&address_);
    if (local && is_abandoned_socket(local->path)) io::remove_file(local->path);
    acceptor_ = Acceptor(acceptor_.get_executor(), endpoint, restart_needs_address_reuse());
    if (!local) std::get<TcpAddress>(address_).port = tcp_address(acceptor_.local_endpoint()).port;
  }

  Acceptor acceptor_;
  Address address_;
};

}  // namespace escpipe::net
