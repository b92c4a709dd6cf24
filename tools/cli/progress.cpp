#include "tools/cli/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace escpipe::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t bar_width = 20;

std::string clock_time(double seconds) {
  const auto whole = static_cast<std::uint64_t>(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string progress_line(double done, double total, double seconds) {
  const double rate = done / seconds;
  if (total == 0) {
    return fmt::format("{}  {}/s  {}", human_size(done), human_size(rate), clock_time(seconds));
  }
  const double share = std::min(done / total, 1.0);
  return fmt::format("{:3}% [{:{}}] {} of {}  {}/s  {} left", static_cast<int>(100 * share),
                     std::string(static_cast<std::size_t>(share * bar_width), '#'), bar_width,
                     human_size(done), human_size(total), human_size(rate),
                     done > 0 ? clock_time((1 - share) * total / rate) : "?");
}

/// A line that wraps cannot be redrawn.
std::size_t usable_columns() {
  winsize size{};
  const bool known = ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col - 1 : std::string::npos;
}

}  // namespace

std::string human_size(double bytes) {
  constexpr std::array units = {"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, units[unit]);
}

ProgressBar::ProgressBar(Console& console, const std::atomic<std::uint64_t>& done,
                         std::optional<std::uint64_t> total, bool asked_for)
    : console_(console),
      done_(done),
      total_(total),
      asked_for_(asked_for),
      thread_([this, stopped = stop_.get_future()] { run(stopped); }) {}

ProgressBar::~ProgressBar() {
  stop_.set_value();
  thread_.join();
}

void ProgressBar::run(const std::future<void>& stopped) {
  constexpr auto interval = 200ms;
  for (auto wait = asked_for_ ? interval : 1000ms;
       stopped.wait_for(wait) == std::future_status::timeout; wait = interval) {
    draw();
  }
  if (!asked_for_) return console_.show_status("");
  draw();
  console_.keep_status();
}

void ProgressBar::draw() {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  const std::string line = progress_line(static_cast<double>(done_),
                                         static_cast<double>(total_.value_or(0)), elapsed.count());
  console_.show_status(line.substr(0, usable_columns()));
}

}  // namespace escpipe::cli
