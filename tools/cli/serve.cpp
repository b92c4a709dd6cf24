#include "tools/cli/serve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include <escpipe/escpipe.hpp>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"
#include "engine/io/system.hpp"
#include "engine/net/log.hpp"
#include "engine/net/server.hpp"
#include "tools/cli/advice.hpp"
#include "tools/cli/statistics.hpp"
#include "tools/jobs/destinations.hpp"
#include "tools/jobs/reporter.hpp"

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
  if (tcp && tcp->port == 0) {
    throw UsageError(fmt::format("--connect {} needs a real port", quote(text)));
  }
  return address;
}

/// The result refers to `settings`.
records::Request record_request(const jobs::Settings& settings) {
  const auto formats = records::formats();
  const auto format = std::ranges::find_if(formats, [&](const records::FormatType& type) {
    return type.is_line_based && ascii::equal_ignoring_case(type.name, settings.format);
  });
  if (format == formats.end()) {
    throw UsageError(fmt::format("serve cannot take the format {}", quote(settings.format)));
  }
  return {
      *format,
      {.fields = settings.fields, .on_error = settings.on_error, .max_record = settings.max_record},
      [&settings](const Constraints& needed) { return make_pipeline(settings.pipeline, needed); }};
}

/// A notice of `serve` gets no advice on a flag that `serve` lacks.
std::string serving_wording(jobs::Notice notice) {
  using enum jobs::Notice::Kind;
  if (notice.kind != record_too_long && notice.kind != byte_escape) notice.kind = other;
  return wording_of(notice);
}

net::ServerOptions server_options(const Invocation& invocation, net::Log& log) {
  const jobs::Settings& settings = invocation.settings;
  const Serving& serving = invocation.serving;
  net::ServerOptions options{
      .listen = net::parse_address(serving.listen),
      .make_filter = checked_factory(settings.pipeline),
      .threads = settings.threads,
      .max_connections = serving.max_connections,
      .idle_timeout = serving.idle_timeout,
      .drain_timeout = serving.drain_timeout,
      .max_output = settings.max_output,
      .on_ready =
          [&log](const net::Address& address) {
            log.print(fmt::format("listening on {}\n", printable(to_string(address))));
          },
      .log = [&log](const std::string& line) { log.say(line); },
      .describe =
          [](const std::exception& fault) { return serving_wording(jobs::notice_of(fault)); },
  };
  if (serving.connect) options.upstream = upstream_address(*serving.connect);
  if (serving.reply) options.make_reply_filter = checked_factory(*serving.reply);
  if (!settings.format.empty()) {
    options.records = record_request(settings);
    options.records->max_output = settings.max_output;
  }
  return options;
}

/// Each connection counts as an input.
jobs::Report report_on(net::Traffic traffic, const net::ServerOptions& options,
                       jobs::Reporter& reporter) {
  const bool saw_records = traffic.ledger.counts.records > 0;
  records::Outcome outcome = options.records
                                 ? std::move(traffic.ledger).close(options.records->options)
                                 : records::Outcome{.stages = std::move(traffic.ledger.stages)};
  if (!saw_records) outcome.warnings.clear();
  reporter.done("", outcome);
  jobs::Report report = std::move(reporter).close();
  report.inputs_done = traffic.connections_done;
  report.inputs_failed = traffic.connections_failed;
  report.bytes_in = traffic.bytes_in;
  report.bytes_out = traffic.bytes_out;
  return report;
}

}  // namespace

void serve(const Invocation& invocation) {
  net::Log log([](std::string_view lines) { io::File(io::StandardStream::error).write(lines); },
               "escpipe: ");
  const net::ServerOptions options = server_options(invocation, log);
  // Opened now, so that a bad path is not found out months later.
  std::optional<jobs::Destination> statistics;
  if (invocation.files.statistics) statistics.emplace(*invocation.files.statistics);
  jobs::Reporter reporter([&](const jobs::Notice& notice) { log.say(serving_wording(notice)); });

  // The usual limit of 1024 is far below the default of --max-connections.
  io::raise_open_file_limit();
  const jobs::Report report = report_on(net::serve(options), options, reporter);

  if (invocation.stats) log.print(statistics_text(report));
  if (statistics) {
    statistics->write(to_json(report));
    statistics->commit();
  }
}

}  // namespace escpipe::cli
