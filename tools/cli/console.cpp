#include "tools/cli/console.hpp"

#include <utility>

#include <escpipe/io.hpp>

#include "engine/core/wording.hpp"
#include "engine/io/system.hpp"

namespace escpipe::cli {
namespace {

void write(std::string_view text) try {
  io::File(io::StandardStream::error).write(text);
} catch (const IoError&) {  // NOLINT(bugprone-empty-catch): there is nowhere to tell.
}

}  // namespace

void Console::say(std::string_view message) { print("escpipe: " + printable(message) + "\n"); }

void Console::print(const std::string& lines) {
  const std::lock_guard lock(mutex_);
  write(erasure() + lines);
}

void Console::show_status(const std::string& text) {
  const std::lock_guard lock(mutex_);
  write(erasure() + text);
  status_width_ = text.size();
}

void Console::keep_status() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(status_width_, 0) > 0) write("\n");
}

// Spaces, because they work on any terminal.
std::string Console::erasure() {
  if (status_width_ == 0) return {};
  return std::string("\r").append(std::exchange(status_width_, 0), ' ').append("\r");
}

}  // namespace escpipe::cli
