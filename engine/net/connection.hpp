#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <boost/asio/basic_waitable_timer.hpp>

#include "engine/core/wording.hpp"
#include "engine/net/direction.hpp"
#include "engine/net/endpoint.hpp"
#include "engine/net/record_filter.hpp"
#include "engine/net/server.hpp"
#include "engine/net/system.hpp"

namespace escpipe::net {

using Timer = asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor>;

/// How often to ask again for what no event announces: a free descriptor, or a delivery.
inline constexpr std::chrono::milliseconds retry_delay{50};

class Connection;

/// What all the connections of a server share.
struct Service {
  const ServerOptions& options;
  std::vector<Endpoint> upstream;
  std::atomic<std::size_t> connections = 0;
};

/// What the connections of one thread share.
struct ThreadShare {
  std::optional<records::BatchRewriter> rewriter;
  std::unordered_set<Connection*> connections;
  /// Of those that have ended.
  Traffic traffic;
};

/// A client, and its upstream if the server relays. Its pending operations keep it alive. After
/// construction it belongs to the one thread that runs the client's executor.
///
/// Its sockets are set to send a reset when closed, and unset only after a whole stream: then not
/// even a killed server passes a part off as the whole.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  /// In a relay, `upstream` is open for the first of the service's endpoints.
  Connection(Service& service, Socket client, Socket upstream, std::string name)
      : service_(service),
        name_(std::move(name)),
        client_{"the client", std::move(client)},
        upstream_{"the upstream", std::move(upstream)},
        forward_(client_, receiver(), options().max_output),
        reply_(upstream_, client_, options().max_output),
        idle_timer_(client_.socket.get_executor()),
        connect_timer_(client_.socket.get_executor()),
        drain_timer_(client_.socket.get_executor()) {
    ++service_.connections;
  }

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() {
    if (share_) share_->connections.erase(this);
    --service_.connections;
  }

  void start(ThreadShare& share) {
    share_ = &share;
    share.connections.insert(this);
    if (options().idle_timeout.count() > 0) watch_idleness();
    options().upstream ? connect(0) : start_pumps();
  }

  /// Ends the connection by `deadline`. Records stop a little earlier, to have time to arrive.
  void end_by(Clock::time_point deadline) {
    const Clock::duration margin = std::clamp<Clock::duration>(
        (deadline - Clock::now()) / 10, 2 * retry_delay, std::chrono::seconds(1));
    if (!options().records) return at(drain_timer_, deadline, [this] { end_by_force(); });
    at(drain_timer_, deadline - margin, [this, margin] { stop_records(Clock::now() + margin); });
  }

 private:
  const ServerOptions& options() const { return service_.options; }
  Peer& receiver() { return options().upstream ? upstream_ : client_; }

  /// A timer does not keep the connection alive.
  template <class Action>
  void at(Timer& timer, Clock::time_point time, Action action) {
    timer.expires_at(time);
    timer.async_wait([weak = weak_from_this(), action](const ErrorCode& error) {
      if (const auto self = weak.lock(); self && !error && !self->ended_) action();
    });
  }

  void connect(std::size_t endpoint) {
    upstream_.socket.async_connect(service_.upstream[endpoint],
                                   [self = shared_from_this(), endpoint](const ErrorCode& error) {
                                     if (self->ended_) return;
                                     error ? self->try_again(endpoint, error) : self->start_pumps();
                                   });
  }

  void try_again(std::size_t endpoint, const ErrorCode& error) {
    ErrorCode ignored;
    upstream_.socket.close(ignored);
    if (error == asio::error::no_descriptors) {
      connect_timer_.expires_after(retry_delay);
      connect_timer_.async_wait([self = shared_from_this(), endpoint](const ErrorCode&) {
        if (!self->ended_) self->connect(endpoint);
      });
    } else if (endpoint + 1 < service_.upstream.size()) {
      connect(endpoint + 1);
    } else {
      fail(fmt::format("cannot connect to {}: {}", printable(to_string(*options().upstream)),
                       error.message()));
    }
  }

  void start_pumps() {
    upstream_.reset_on_close(true);
    for (Peer* peer : {&client_, &upstream_}) {
      ErrorCode not_tcp;
      peer->socket.set_option(asio::ip::tcp::no_delay(true), not_tcp);
    }
    if (options().records) {
      if (options().drain_timeout) hold_reserve(receiver().socket.native_handle());
      records_.emplace(*options().records, *share_->rewriter,
                       [this](const std::exception& fault) { log_bad_record(fault); });
      pump(forward_, *records_);
    } else {
      pump(forward_, pipeline_.emplace(options().make_filter()));
    }
    if (options().upstream) pump(reply_, reply_pipeline_.emplace(options().make_reply_filter()));
  }

  template <class AnyFilter>
  void pump(Direction& direction, AnyFilter& filter) {
    direction.start(
        filter, [self = shared_from_this(), &direction, &filter](const ErrorCode& error) {
          if (error) {
            self->fail(direction.describe(error, [&] { return self->fault_of(filter); }));
          } else if (self->is_whole() && !self->stopping_) {
            self->end(true);
          }
        });
  }

  bool is_whole() const {
    return forward_.finished() && (!options().upstream || reply_.finished());
  }

  static std::string fault_of(const Pipeline& failed) { return failed.describe(failed.error()); }

  std::string fault_of(const RecordFilter& failed) const {
    try {
      std::rethrow_exception(failed.failure());
    } catch (const std::exception& fault) {
      return options().describe(fault);
    }
  }

  void log_bad_record(const std::exception& fault) {
    const bool kept = options().records->options.on_error == records::OnError::keep;
    log(fmt::format("{} a bad record, and will only count any more: {}", kept ? "kept" : "skipped",
                    options().describe(fault)));
  }

  /// Looks a few times in each timeout, not once for each read.
  void watch_idleness() {
    client_.note_deliveries();
    upstream_.note_deliveries();
    const Clock::time_point now = Clock::now();
    const Clock::duration timeout = options().idle_timeout;
    const Clock::time_point deadline =
        std::max(client_.last_active, upstream_.last_active) + timeout;
    if (deadline <= now) return fail("idle timeout");
    at(idle_timer_, std::min(deadline, now + timeout / 8), [this] { watch_idleness(); });
  }

  void stop_records(Clock::time_point deadline) {
    if (!records_) return end_by_force();
    stopping_ = true;
    records_->drop_unfinished_record();
    release_reserve(receiver().socket.native_handle());
    forward_.end_input();
    await_delivery(deadline);
  }

  /// Closing a socket that has unread input resets it, which would cut what is on its way.
  void await_delivery(Clock::time_point deadline) {
    drain_timer_.expires_at(std::min(deadline, Clock::now() + retry_delay / 2));
    drain_timer_.async_wait([self = shared_from_this(), deadline](const ErrorCode&) {
      const bool arrived = self->is_whole() && self->receiver().undelivered() == 0;
      if (self->ended_) return;
      arrived || deadline <= Clock::now() ? self->end_at_record() : self->await_delivery(deadline);
    });
  }

  void end_at_record() {
    if (!forward_.finished()) return end_by_force();
    if (!is_whole() && reply_.bytes_read() > 0) {
      upstream_.reset_on_close(false);
      return end_by_force();
    }
    ErrorCode ignored;
    if (records_->has_unfinished_record() || client_.socket.available(ignored) > 0) {
      log("stopped at the end of a record; what was sent after it is dropped");
    }
    end(true);
  }

  void end_by_force() { fail("still open when the time to drain ran out"); }

  void log(const std::string& message) { options().log(fmt::format("{}: {}", name_, message)); }

  void fail(const std::string& cause) {
    if (ended_) return;
    end(false);
    log(cause);
  }

  void end(bool whole) {
    if (std::exchange(ended_, true)) return;
    for (Peer* peer : {&client_, &upstream_}) {
      if (whole) peer->reset_on_close(false);
      ErrorCode ignored;
      peer->socket.close(ignored);
    }
    Traffic& traffic = share_->traffic;
    ++(whole ? traffic.connections_done : traffic.connections_failed);
    traffic.bytes_in += forward_.bytes_read();
    traffic.bytes_out += forward_.bytes_written();
    if (records_) traffic.ledger.add(records_->ledger());
    if (pipeline_) traffic.ledger.stages.add(*pipeline_);
  }

  Service& service_;
  ThreadShare* share_ = nullptr;
  std::string name_;
  Peer client_;
  Peer upstream_;
  /// What the client sends goes through one of the first two.
  std::optional<Pipeline> pipeline_;
  std::optional<RecordFilter> records_;
  std::optional<Pipeline> reply_pipeline_;
  Direction forward_;
  Direction reply_;
  Timer idle_timer_;
  Timer connect_timer_;
  Timer drain_timer_;
  bool stopping_ = false;
  bool ended_ = false;
};

}  // namespace escpipe::net
