#include "engine/net/server.hpp"

#include <algorithm>
#include <csignal>
#include <deque>
#include <exception>
#include <thread>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>

#include "engine/net/connection.hpp"
#include "engine/net/listener.hpp"

namespace escpipe::net {
namespace {

constexpr std::chrono::milliseconds accept_retry_delay{50};

/// Runs handlers until none is left. One that throws (out of memory, say) costs only its
/// connection.
void run(asio::io_context& context, const ServerOptions& options) {
  while (!context.stopped()) {
    try {
      context.run();
    } catch (const std::exception& failure) {
      options.log(std::string("dropped a connection: ") + failure.what());
    }
  }
}

/// A thread with an event loop of its own, so that a connection needs no locks. Its destructor
/// waits for its connections to end.
class Worker {
 public:
  explicit Worker(const ServerOptions& options)
      : thread_([this, &options] { run(context_, options); }) {}

  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { keep_running_.reset(); }

  Executor executor() { return context_.get_executor(); }

 private:
  asio::io_context context_{1};
  // The loop opens its own descriptors for its first user. Later there may be none to spare.
  Timer first_user_{context_.get_executor()};
  asio::executor_work_guard<Executor> keep_running_{context_.get_executor()};
  std::jthread thread_;
};

/// Accepts clients on the calling thread, and deals them to the workers in turn.
class Server {
 public:
  explicit Server(const ServerOptions& options)
      : service_{options}, listener_(context_.get_executor(), options.listen) {
    if (options.upstream) resolve_upstream();
    while (workers_.size() < options.threads) workers_.emplace_back(options);
  }

  void run_until_signal() {
    signals_.async_wait([this](const ErrorCode&, int) { stop_accepting(); });
    accept();
    options().on_ready(listener_.address());
    run(context_, options());
  }

 private:
  const ServerOptions& options() const { return service_.options; }

  void resolve_upstream() {
    service_.upstream = resolve(context_.get_executor(), *options().upstream);
    const Endpoint own = listener_.acceptor().local_endpoint();
    if (options().upstream == listener_.address() ||
        std::ranges::count(service_.upstream, own) > 0) {
      throw UsageError("the server would relay to itself at " +
                       printable(to_string(*options().upstream)));
    }
  }

  void accept() {
    const Executor worker = workers_[next_worker_++ % workers_.size()].executor();
    listener_.acceptor().async_accept(worker, client_endpoint_,
                                      [this](const ErrorCode& error, Socket client) {
                                        reset_on_close(client, true);
                                        if (!listener_.acceptor().is_open()) return;
                                        if (error) return accept_later(error);
                                        accept_is_failing_ = false;
                                        std::string name = client_name(client_endpoint_);
                                        accept();
                                        admit(std::move(client), std::move(name));
                                      });
  }

  /// Out of descriptors, accept would fail again at once. Clients wait in the backlog meanwhile.
  void accept_later(const ErrorCode& error) {
    if (!std::exchange(accept_is_failing_, true)) {
      options().log("cannot accept connections for now: " + error.message());
    }
    retry_timer_.expires_after(accept_retry_delay);
    retry_timer_.async_wait([this](const ErrorCode&) {
      if (listener_.acceptor().is_open()) accept();
    });
  }

  void admit(Socket client, std::string name) {
    if (service_.connections >= options().max_connections) {
      return options().log(name + ": refused: the limit of " +
                           std::to_string(options().max_connections) + " connections is reached");
    }
    const Executor worker = client.get_executor();
    auto connection = std::make_shared<Connection>(service_, std::move(client), std::move(name));
    asio::post(worker, [connection = std::move(connection)] { connection->start(); });
  }

  void stop_accepting() {
    listener_.close();
    signals_.clear();
    if (const std::size_t open = service_.connections; open > 0) {
      options().log("stopping; connections still open: " + std::to_string(open) +
                    " (signal again to reset them)");
    }
  }

  Service service_;
  std::deque<Worker> workers_;
  asio::io_context context_{1};
  asio::basic_signal_set<Executor> signals_{context_.get_executor(), SIGTERM, SIGINT};
  Listener listener_;
  Timer retry_timer_{context_.get_executor()};
  Endpoint client_endpoint_;
  std::size_t next_worker_ = 0;
  bool accept_is_failing_ = false;
};

}  // namespace

void serve(const ServerOptions& options) { Server(options).run_until_signal(); }

}  // namespace escpipe::net
