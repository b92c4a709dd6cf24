#include "tools/cli/job_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <system_error>

#include "engine/io/system.hpp"
#include "tools/cli/advice.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/statistics.hpp"
#include "tools/jobs/destinations.hpp"

namespace escpipe::cli {
namespace {

bool prints_to_terminal(const jobs::Files& files) {
  return !has_output_per_input(files) && io::is_terminal(io::StandardStream::output) &&
         jobs::is_standard_output(files.output.value_or("-"));
}

/// A bar would garble what is typed or printed there.
bool terminal_is_free(const jobs::Files& files) {
  const bool typed = (std::ranges::count(files.inputs, "-") > 0 || files.list == "-") &&
                     io::is_terminal(io::StandardStream::input);
  return io::is_terminal(io::StandardStream::error) && !typed && !prints_to_terminal(files);
}

/// https://no-color.org
bool colour_is_welcome() {
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string_view(value ? value : "");
  };
  return variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

}  // namespace

bool run_job(const Invocation& invocation, Console& console) {
  const jobs::Files& files = invocation.files;
  if (files.output || files.statistics || has_output_per_input(files)) {
    io::remove_drafts_on_interruption();
  }
  jobs::Settings settings = invocation.settings;
  settings.colour = prints_to_terminal(files) && colour_is_welcome();

  jobs::Progress progress;
  std::optional<ProgressBar> bar;
  if (invocation.progress.value_or(terminal_is_free(files))) {
    try {
      bar.emplace(console, progress, invocation.progress.has_value());
    } catch (const std::system_error& error) {
      console.say(fmt::format("no thread can show the progress: {}", error.what()));
    }
  }
  const auto say = [&](const jobs::Notice& notice) {
    console.say((files.text ? "--text: " : "") + wording_of(notice));
  };
  const jobs::Report report = jobs::run(settings, files, {.progress = &progress, .on_notice = say});
  if (bar) bar->finish();
  if (invocation.stats) console.print(statistics_text(report));
  return report.inputs_failed == 0;
}

}  // namespace escpipe::cli
