#pragma once

#include <sys/socket.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <boost/asio/basic_waitable_timer.hpp>
#include <boost/asio/connect.hpp>

#include "engine/core/wording.hpp"
#include "engine/net/direction.hpp"
#include "engine/net/endpoint.hpp"
#include "engine/net/server.hpp"

namespace escpipe::net {

using Timer = asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor>;

/// What the connections of a server share.
struct Service {
  const ServerOptions& options;
  std::vector<Endpoint> upstream;
  std::atomic<std::size_t> connections = 0;
};

/// Chooses whether closing the socket sends a reset. Sockets are set so from the start, and unset
/// only after a whole stream: then not even a killed server passes a part off as the whole.
inline void reset_on_close(Socket& socket, bool enabled) {
  if (!socket.is_open()) return;
  // Set through Asio, the option would be undone by the socket's destructor.
  const ::linger option{.l_onoff = enabled, .l_linger = 0};
  ::setsockopt(socket.native_handle(), SOL_SOCKET, SO_LINGER, &option, sizeof option);
}

inline std::string client_name(const Endpoint& client) {
  return is_tcp(client) ? to_string(tcp_address(client)) : "local client";
}

/// A client, and its upstream if the server relays. Its pending operations keep it alive. After
/// construction it belongs to the one thread that runs the client's executor.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Service& service, Socket client, std::string name)
      : service_(service),
        name_(std::move(name)),
        client_{"the client", std::move(client)},
        upstream_{"the upstream", Socket(client_.socket.get_executor())},
        idle_timer_(client_.socket.get_executor()) {
    ++service_.connections;
  }

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { --service_.connections; }

  void start() {
    send_at_once(client_.socket);
    watch_idleness();
    if (options().upstream) return connect();
    pump(forward_, client_, client_, options().make_filter());
  }

 private:
  const ServerOptions& options() const { return service_.options; }

  static void send_at_once(Socket& socket) {
    ErrorCode not_tcp;
    socket.set_option(asio::ip::tcp::no_delay(true), not_tcp);
  }

  void connect() {
    asio::async_connect(upstream_.socket, service_.upstream,
                        [self = shared_from_this()](const ErrorCode& error, const Endpoint&) {
                          self->on_connected(error);
                        });
  }

  void on_connected(const ErrorCode& error) {
    if (failed_) return;
    if (error) {
      return fail("cannot connect to " + printable(to_string(*options().upstream)) + ": " +
                  error.message());
    }
    reset_on_close(upstream_.socket, true);
    send_at_once(upstream_.socket);
    pump(forward_, client_, upstream_, options().make_filter());
    pump(reply_, upstream_, client_, options().make_reply_filter());
  }

  void pump(std::optional<Direction>& slot, Peer& from, Peer& to, Pipeline filter) {
    Direction& direction = slot.emplace(from, to, std::move(filter), options().max_output);
    ++running_pumps_;
    direction.start([self = shared_from_this(), &direction](const ErrorCode& error) {
      if (error) return self->fail(direction.describe(error));
      if (--self->running_pumps_ > 0) return;
      reset_on_close(self->client_.socket, false);
      reset_on_close(self->upstream_.socket, false);
    });
  }

  /// The timer is set once for each timeout that passes, not once for each read.
  void watch_idleness() {
    const auto deadline =
        std::max(client_.last_active, upstream_.last_active) + options().idle_timeout;
    if (deadline <= Clock::now()) return fail("idle timeout");
    idle_timer_.expires_at(deadline);
    idle_timer_.async_wait([weak = weak_from_this()](const ErrorCode&) {
      if (const auto self = weak.lock()) self->watch_idleness();
    });
  }

  void fail(const std::string& cause) {
    if (std::exchange(failed_, true)) return;
    options().log(name_ + ": " + cause);
    for (Peer* peer : {&client_, &upstream_}) {
      ErrorCode ignored;
      peer->socket.close(ignored);
    }
  }

  Service& service_;
  std::string name_;
  Peer client_;
  Peer upstream_;
  Timer idle_timer_;
  std::optional<Direction> forward_;
  std::optional<Direction> reply_;
  int running_pumps_ = 0;
  bool failed_ = false;
};

}  // namespace escpipe::net
