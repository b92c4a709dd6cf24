#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

#include <escpipe/jobs.hpp>

namespace escpipe::cli {

enum class Command { filter, extract, serve, list };

/// The options that only `serve` has.
struct Serving {
  std::string listen;
  std::optional<std::string> connect;
  std::optional<std::string> reply;
  std::size_t max_connections = 10000;
  /// 0 is none.
  std::chrono::milliseconds idle_timeout = std::chrono::seconds(300);
  std::optional<std::chrono::milliseconds> drain_timeout;
};

/// What the command line asks for. The options are known to suit each other and the command.
struct Invocation {
  Command command = Command::filter;
  bool help = false;
  bool version = false;

  jobs::Settings settings;
  jobs::Files files;
  std::optional<bool> progress;
  bool stats = false;
  Serving serving;
};

}  // namespace escpipe::cli
