#include "tools/cli/console.hpp"

#include <cstdio>
#include <utility>

#include "engine/core/wording.hpp"

namespace escpipe::cli {

void Console::say(std::string_view message) { print("escpipe: " + printable(message) + "\n"); }

void Console::print(const std::string& lines) {
  const std::lock_guard lock(mutex_);
  std::fputs((erasure() + lines).c_str(), stderr);
}

void Console::show_status(const std::string& text) {
  const std::lock_guard lock(mutex_);
  std::fputs((erasure() + text).c_str(), stderr);
  status_width_ = text.size();
}

void Console::keep_status() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(status_width_, 0) > 0) std::fputs("\n", stderr);
}

// Spaces, because they work on any terminal.
std::string Console::erasure() {
  if (status_width_ == 0) return {};
  return std::string("\r").append(std::exchange(status_width_, 0), ' ').append("\r");
}

}  // namespace escpipe::cli
