#include "tools/cli/serve.hpp"

#include <sys/resource.h>

#include <cstdio>
#include <functional>
#include <string>
#include <variant>

#include <escpipe/escpipe.hpp>

#include "engine/core/wording.hpp"
#include "engine/net/server.hpp"

namespace escpipe::cli {
namespace {

/// Every connection keeps one of these between each two stages, idle or not.
constexpr std::size_t link_size = 4 * 1024;

/// Throws `UsageError` now, rather than for each client. The result refers to `pipeline`.
std::function<Pipeline()> checked_factory(const std::string& pipeline) {
  auto make = [&pipeline] { return make_pipeline(pipeline, {}, link_size); };
  make();
  return make;
}

net::Address upstream_address(const std::string& text) {
  net::Address address = net::parse_address(text);
  const auto* tcp = std::get_if<net::TcpAddress>(&address);
  if (tcp && tcp->port == 0) throw UsageError("--connect " + quote(text) + " needs a real port");
  return address;
}

/// In one write, so that lines from several threads do not mix.
void print_line(const std::string& line) { std::fputs((line + '\n').c_str(), stderr); }

/// The usual soft limit of 1024 is far below the default of --max-connections.
void allow_all_descriptors() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

void serve(const Settings& settings) {
  net::ServerOptions options{
      .listen = net::parse_address(settings.listen),
      .make_filter = checked_factory(settings.pipeline),
      .threads = settings.threads,
      .max_connections = settings.max_connections,
      .idle_timeout = settings.idle_timeout,
      .max_output = settings.max_output,
      .on_ready =
          [](const net::Address& address) {
            print_line("listening on " + printable(to_string(address)));
          },
      .log = [](const std::string& line) { print_line("escpipe: " + line); },
  };
  if (settings.connect) options.upstream = upstream_address(*settings.connect);
  if (settings.reply) options.make_reply_filter = checked_factory(*settings.reply);

  allow_all_descriptors();
  net::serve(options);
}

}  // namespace escpipe::cli
