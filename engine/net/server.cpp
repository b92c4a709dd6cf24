#include "engine/net/server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <deque>
#include <exception>
#include <thread>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>

#include "engine/io/system.hpp"
#include "engine/net/connection.hpp"
#include "engine/net/listener.hpp"

namespace escpipe::net {
namespace {

/// Runs handlers until none is left. One that throws (out of memory, say) costs only its
/// connection.
void run(asio::io_context& context, const ServerOptions& options) {
  while (!context.stopped()) {
    try {
      context.run();
    } catch (const std::exception& failure) {
      options.log(fmt::format("dropped a connection: {}", failure.what()));
    }
  }
}

/// A thread with an event loop of its own, so that a connection needs no locks.
class EventLoop {
 public:
  /// On Linux: epoll's, a timer's, and one to be woken by.
  static constexpr std::size_t descriptors = 3;

  explicit EventLoop(const ServerOptions& options) {
    if (options.records) share_.rewriter.emplace(*options.records);
    thread_ = std::jthread([this, &options] { run(context_, options); });
  }

  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  ~EventLoop() { keep_running_.reset(); }

  Executor executor() { return context_.get_executor(); }

  void adopt(std::shared_ptr<Connection> connection) {
    asio::post(context_, [this, connection = std::move(connection)] { connection->start(share_); });
  }

  void end_connections_by(Clock::time_point deadline) {
    asio::post(context_, [this, deadline] {
      for (Connection* connection : share_.connections) connection->end_by(deadline);
    });
  }

  /// Waits for the connections to end.
  const Traffic& finish() {
    keep_running_.reset();
    thread_.join();
    return share_.traffic;
  }

 private:
  ThreadShare share_;
  asio::io_context context_{1};
  // The loop opens its own descriptors for its first user. Later there may be none to spare.
  Timer first_user_{context_.get_executor()};
  asio::executor_work_guard<Executor> keep_running_{context_.get_executor()};
  std::jthread thread_;
};

/// Accepts clients on the calling thread, and deals them to the loops in turn.
class Server {
 public:
  explicit Server(const ServerOptions& options)
      : service_{options}, listener_(context_.get_executor(), options.listen) {
    if (options.upstream) resolve_upstream();
    // Half of the descriptors are left for connections.
    constexpr std::size_t share = 2 * EventLoop::descriptors;
    const std::size_t threads =
        std::max<std::size_t>(io::openable_files(options.threads * share) / share, 1);
    while (loops_.size() < threads) loops_.emplace_back(options);
  }

  Traffic run_until_signal() {
    signals_.async_wait([this](const ErrorCode&, int) { stop(); });
    accept();
    options().on_ready(listener_.address());
    run(context_, options());
    Traffic total{.connections_failed = refused_};
    for (EventLoop& loop : loops_) total.add(loop.finish());
    return total;
  }

 private:
  const ServerOptions& options() const { return service_.options; }

  void resolve_upstream() {
    service_.upstream = resolve(context_.get_executor(), *options().upstream);
    const Endpoint own = listener_.acceptor().local_endpoint();
    if (options().upstream == listener_.address() ||
        std::ranges::count(service_.upstream, own) > 0) {
      throw UsageError(fmt::format("the server would relay to itself at {}",
                                   printable(to_string(*options().upstream))));
    }
  }

  void accept() {
    EventLoop& loop = loops_[next_loop_++ % loops_.size()];
    // Opened first, so that no client is accepted for whom there is no second descriptor.
    Socket upstream(loop.executor());
    ErrorCode error;
    if (options().upstream) upstream.open(service_.upstream.front().protocol(), error);
    if (error == asio::error::no_descriptors) return accept_later(error);
    listener_.acceptor().async_accept(
        loop.executor(), client_endpoint_,
        [this, &loop, upstream = std::move(upstream)](const ErrorCode& error,
                                                      Socket client) mutable {
          if (client.is_open()) reset_on_close(client.native_handle(), true);
          if (!listener_.acceptor().is_open()) return;
          if (error) return accept_later(error);
          accept_is_failing_ = false;
          std::string name =
              is_tcp(client_endpoint_) ? to_string(tcp_address(client_endpoint_)) : "local client";
          accept();
          admit(loop, std::move(client), std::move(upstream), std::move(name));
        });
  }

  /// Out of descriptors, accept would fail again at once. Clients wait in the backlog meanwhile.
  void accept_later(const ErrorCode& error) {
    if (!std::exchange(accept_is_failing_, true)) {
      options().log(fmt::format("cannot accept connections for now: {}", error.message()));
    }
    retry_timer_.expires_after(retry_delay);
    retry_timer_.async_wait([this](const ErrorCode&) {
      if (listener_.acceptor().is_open()) accept();
    });
  }

  void admit(EventLoop& loop, Socket client, Socket upstream, std::string name) {
    if (service_.connections >= options().max_connections) {
      ++refused_;
      return options().log(fmt::format("{}: refused: the limit of {} connections is reached", name,
                                       options().max_connections));
    }
    loop.adopt(std::make_shared<Connection>(service_, std::move(client), std::move(upstream),
                                            std::move(name)));
  }

  void stop() {
    listener_.close();
    signals_.clear();
    if (const std::size_t open = service_.connections; open > 0) {
      options().log(
          fmt::format("stopping; connections still open: {} (signal again to reset them)", open));
    }
    if (!options().drain_timeout) return;
    const Clock::time_point deadline = Clock::now() + *options().drain_timeout;
    for (EventLoop& loop : loops_) loop.end_connections_by(deadline);
  }

  Service service_;
  std::deque<EventLoop> loops_;
  asio::io_context context_{1};
  asio::basic_signal_set<Executor> signals_{context_.get_executor(), SIGTERM, SIGINT};
  Listener listener_;
  Timer retry_timer_{context_.get_executor()};
  Endpoint client_endpoint_;
  std::size_t next_loop_ = 0;
  std::uint64_t refused_ = 0;
  bool accept_is_failing_ = false;
};

}  // namespace

Traffic serve(const ServerOptions& options) { return Server(options).run_until_signal(); }

}  // namespace escpipe::net
