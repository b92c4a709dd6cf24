#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <escpipe/io.hpp>

namespace escpipe::cli {

enum class Action { filter, serve, list, help, version };

/// What the command line asks for. The options are known to suit each other and the action.
struct Settings {
  Action action = Action::filter;
  std::string pipeline;
  unsigned threads = 1;
  std::uint64_t max_output = std::numeric_limits<std::uint64_t>::max();

  /// "-" is standard input. Empty only with `text`.
  std::vector<std::string> inputs;
  std::optional<std::string> text;
  std::optional<std::string> encoding;
  bool raw = false;

  std::optional<std::string> output;
  std::optional<std::string> output_dir;
  bool in_place = false;
  bool skip_existing = false;
  std::optional<io::Compression> compression;

  std::optional<bool> progress;
  bool stats = false;
  std::optional<std::string> stats_json;

  /// One of the choices of --format, in lower case. Empty for a plain stream.
  std::string format;
  std::vector<std::string> fields;
  std::optional<char> delimiter;
  bool header = false;
  bool allow_formulas = false;
  /// "fail", "keep" or "skip".
  std::string on_error = "fail";
  std::size_t max_record = std::size_t{64} << 20;

  std::string listen;
  std::optional<std::string> connect;
  std::optional<std::string> reply;
  std::size_t max_connections = 10000;
  std::chrono::milliseconds idle_timeout = std::chrono::seconds(300);
};

}  // namespace escpipe::cli
