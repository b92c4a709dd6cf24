#include "tools/cli/filter_command.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <optional>

#include <escpipe/escpipe.hpp>

#include "engine/io/compression.hpp"
#include "engine/io/counting.hpp"
#include "engine/io/file.hpp"
#include "engine/io/output_file.hpp"
#include "tools/cli/destinations.hpp"
#include "tools/cli/input.hpp"
#include "tools/cli/process.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/records_job.hpp"
#include "tools/cli/statistics.hpp"
#include "tools/cli/stream_job.hpp"
#include "tools/cli/warc_job.hpp"

namespace escpipe::cli {
namespace {

Job make_job(const Settings& settings) {
  const PipelineFactory factory = [&settings](const Constraints& constraints) {
    return make_pipeline(settings.pipeline, constraints);
  };
  factory({});  // A bad pipeline is refused before any file is touched.
  if (settings.format.empty()) return make_stream_job(factory);
  if (settings.format == "warc") return make_warc_job(settings, factory);
  return make_records_job(settings, factory);
}

/// The offset in a filter's message is in the text that the filter saw.
std::string offset_note(const Input& input) {
  if (input.converted()) return " (bytes counted after conversion to UTF-8)";
  return input.compression() == io::Compression::none ? "" : " (bytes counted after decompression)";
}

class FilterRun {
 public:
  FilterRun(const Settings& settings, Console& console)
      : settings_(settings),
        console_(console),
        job_(make_job(settings)),
        threads_(settings.threads) {
    check_destinations(settings);
    for (const std::string& path : settings.text ? std::vector<std::string>(1) : settings.inputs) {
      if (settings.skip_existing && io::RegularFile::at(output_path_for(path, settings))) {
        ++statistics_.inputs_skipped;
      } else {
        paths_.push_back(path);
      }
    }
  }

  bool run() {
    const auto start = std::chrono::steady_clock::now();
    if (settings_.output_dir) create_output_dir();
    // Opened first, so that a bad path does not come to light after hours of work.
    std::optional<Destination> json;
    if (settings_.stats_json) json.emplace(*settings_.stats_json);
    {
      std::optional<ProgressBar> bar;
      if (settings_.progress.value_or(terminal_is_free())) {
        bar.emplace(console_, bytes_read_, total_size(), settings_.progress.has_value());
      }
      has_output_per_input(settings_) ? filter_side_by_side() : filter_in_a_row();
    }
    statistics_.bytes_in = bytes_read_;
    statistics_.bytes_out = bytes_written_;
    statistics_.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (settings_.stats) std::fputs(statistics_.as_text().c_str(), stderr);
    if (json) {
      json->write(statistics_.as_json());
      json->commit();
    }
    return statistics_.inputs_failed == 0;
  }

 private:
  void create_output_dir() const {
    std::error_code error;
    std::filesystem::create_directories(*settings_.output_dir, error);
    if (error) throw io::WriteError(*settings_.output_dir, error.value());
  }

  /// A bar would garble what is typed or printed there.
  bool terminal_is_free() const {
    const bool typed = std::ranges::count(paths_, "-") > 0 && ::isatty(STDIN_FILENO);
    const bool printed = !has_output_per_input(settings_) && ::isatty(STDOUT_FILENO) &&
                         is_standard_output(settings_.output.value_or("-"));
    return ::isatty(STDERR_FILENO) && !typed && !printed;
  }

  std::optional<std::uint64_t> total_size() const {
    std::uint64_t total = 0;
    for (const std::string& path : paths_) {
      const auto file = input_file(path, settings_);
      if (!file && (path == "-" || ::access(path.c_str(), F_OK) == 0)) return std::nullopt;
      if (file) total += file->size;
    }
    return total;
  }

  void filter_in_a_row() {
    const std::string target = settings_.output.value_or("-");
    const auto compression = settings_.compression.value_or(compression_by_suffix(target));
    Destination output(target);
    for (const std::string& path : paths_) {
      try {
        Input input(path, settings_, bytes_read_);
        report_done(path, filter(input, output, compression));
        if (settings_.text) output.write(io::compress(compression, "\n"));
      } catch (const io::WriteError& error) {
        if (error.closed_pipe()) break;
        throw;
      } catch (const std::exception& error) {
        report_failure(path, error);
      }
    }
    if (statistics_.inputs_failed == 0) return output.commit();
    if (paths_.size() > 1 && output.needs_commit()) console_.say(target + " is not written");
  }

  void filter_side_by_side() {
    parallel::for_each_index(paths_.size(), threads_, [this](std::size_t index) {
      try {
        report_done(paths_[index], filter_to_own_file(paths_[index]));
      } catch (const std::exception& error) {
        report_failure(paths_[index], error);
      }
    });
  }

  Counts filter_to_own_file(const std::string& path) {
    if (settings_.in_place && std::filesystem::is_other(path)) {
      throw IoError("only a regular file can be replaced");
    }
    Input input(path, settings_, bytes_read_);
    io::OutputFile output(output_path_for(path, settings_));
    Counts counts = filter(input, output, settings_.compression.value_or(input.compression()));
    output.commit();
    return counts;
  }

  Counts filter(Input& input, Sink& output, io::Compression compression) {
    io::CountingSink counted(output, bytes_written_);
    try {
      return job_(
          {input.source(),
           counted,
           {.threads = threads_, .compression = compression, .max_output = settings_.max_output},
           {.input_is_utf8 = input.converted(), .whole_values = settings_.text.has_value()},
           [&input] { return input.as_shared_file(); }});
    } catch (const parallel::OutputLimitError& error) {
      throw IoError(error.what() + std::string(", the limit set by --max-output"));
    } catch (const DataError& error) {
      throw DataError(error.error(), error.what() + offset_note(input));
    }
  }

  void report_done(const std::string& path, const Counts& counts) {
    const std::lock_guard lock(mutex_);
    statistics_.add_input(counts);
    for (const std::string& warning : counts.warnings) say_of(path, warning);
  }

  void report_failure(const std::string& path, const std::exception& error) {
    const std::lock_guard lock(mutex_);
    ++statistics_.inputs_failed;
    say_of(path, error.what());
  }

  void say_of(const std::string& path, const std::string& message) {
    console_.say(input_name(path, settings_) + ": " + message);
  }

  const Settings& settings_;
  Console& console_;
  Job job_;
  parallel::Threads threads_;
  /// The inputs that are not skipped. With --text, one that has no name.
  std::vector<std::string> paths_;
  std::atomic<std::uint64_t> bytes_read_ = 0;
  std::atomic<std::uint64_t> bytes_written_ = 0;
  std::mutex mutex_;
  Statistics statistics_;
};

}  // namespace

bool run_filter(const Settings& settings, Console& console) {
  if (settings.output || settings.stats_json || has_output_per_input(settings))
    remove_drafts_on_interruption();
  return FilterRun(settings, console).run();
}

}  // namespace escpipe::cli
