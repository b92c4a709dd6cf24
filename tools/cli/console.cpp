#include "tools/cli/console.hpp"

#include <utility>

#include "engine/core/wording.hpp"
#include "engine/io/system.hpp"

namespace escpipe::cli {

void Console::say(std::string_view message) { print("escpipe: " + printable(message) + "\n"); }

void Console::print(const std::string& lines) {
  const std::lock_guard lock(mutex_);
  io::print_error(erasure() + lines);
}

void Console::show_status(const std::string& text) {
  const std::lock_guard lock(mutex_);
  io::print_error(erasure() + text);
  status_width_ = text.size();
}

void Console::keep_status() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(status_width_, 0) > 0) io::print_error("\n");
}

// Spaces, because they work on any terminal.
std::string Console::erasure() {
  if (status_width_ == 0) return {};
  return std::string("\r").append(std::exchange(status_width_, 0), ' ').append("\r");
}

}  // namespace escpipe::cli
