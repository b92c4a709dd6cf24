#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include <boost/asio/basic_socket_acceptor.hpp>

#include "engine/core/wording.hpp"
#include "engine/net/endpoint.hpp"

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
    throw std::runtime_error("cannot listen on " + printable(to_string(address_)) + ": " + cause);
  }

  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { close(); }

  Acceptor& acceptor() { return acceptor_; }

  /// With the real port.
  const Address& address() const { return address_; }

  void close() noexcept {
    if (!acceptor_.is_open()) return;
    if (const auto* local = std::get_if<UnixAddress>(&address_)) ::unlink(local->path.c_str());
    const Acceptor closing = std::move(acceptor_);
  }

 private:
  void listen(const Endpoint& endpoint) {
    auto* const tcp = std::get_if<TcpAddress>(&address_);
    if (!tcp) remove_if_stale(std::get<UnixAddress>(address_).path, endpoint);
    acceptor_ = Acceptor(acceptor_.get_executor(), endpoint, /*reuse_addr=*/true);
    if (tcp) tcp->port = tcp_address(acceptor_.local_endpoint()).port;
  }

  /// A server that was killed leaves its socket file behind, and nothing answers there.
  void remove_if_stale(const std::string& path, const Endpoint& endpoint) {
    std::error_code ignored;
    if (!std::filesystem::is_socket(std::filesystem::symlink_status(path, ignored))) return;
    Socket probe(acceptor_.get_executor());
    ErrorCode error;
    probe.connect(endpoint, error);
    if (error == asio::error::connection_refused) ::unlink(path.c_str());
  }

  Acceptor acceptor_;
  Address address_;
};

}  // namespace escpipe::net
