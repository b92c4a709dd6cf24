#include "tools/cli/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/io/system.hpp"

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
  const auto columns = io::terminal_columns(io::StandardStream::error);
  return columns ? *columns - 1 : std::string::npos;
}

}  // namespace

std::string human_size(double bytes) {
  constexpr std::array units = {"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, units[unit]);
}

ProgressBar::ProgressBar(Console& console, const jobs::Progress& progress, bool asked_for)
    : console_(console),
      progress_(progress),
      asked_for_(asked_for),
      thread_([this, stopped = stop_.get_future()] { run(stopped); }) {}

void ProgressBar::finish() {
  remove();
  if (!asked_for_) return;
  draw();
  console_.keep_status();
}

void ProgressBar::remove() {
  if (!thread_.joinable()) return;
  stop_.set_value();
  thread_.join();
  console_.show_status("");
}

void ProgressBar::run(const std::future<void>& stopped) {
  constexpr auto interval = 200ms;
  for (auto wait = asked_for_ ? interval : 1000ms;
       stopped.wait_for(wait) == std::future_status::timeout; wait = interval) {
    draw();
  }
}

void ProgressBar::draw() {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  const std::string line =
      progress_line(static_cast<double>(progress_.bytes_read),
                    static_cast<double>(progress_.bytes_to_read), elapsed.count());
  console_.show_status(line.substr(0, usable_columns()));
}

}  // namespace escpipe::cli
