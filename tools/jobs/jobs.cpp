#include <escpipe/jobs.hpp>

#include <algorithm>
#include <exception>
#include <filesystem>
#include <utility>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"
#include "engine/io/compression.hpp"
#include "engine/io/members/compressing_sink.hpp"
#include "engine/io/memory.hpp"
#include "engine/parallel/threads.hpp"
#include "tools/jobs/destinations.hpp"
#include "tools/jobs/listing.hpp"
#include "tools/jobs/reporter.hpp"
#include "tools/jobs/work.hpp"

namespace escpipe::jobs {
namespace {

/// An input, its output, and the output's folder while that is synced.
constexpr std::size_t open_files_per_input = 3;

/// Threads have nothing to share in a smaller one.
constexpr std::uint64_t small_input_size = std::uint64_t{512} * 1024;

void check_choices(const Settings& settings, const Files& files) {
  const auto require = [](bool holds, const char* message) {
    if (!holds) throw UsageError(message);
  };
  const bool reads_standard_input = std::ranges::count(files.inputs, "-") > 0;
  require(files.output.has_value() + files.output_dir.has_value() + files.in_place <= 1,
          "results go to one file, to a directory or in place, but not to two of them");
  require(!files.text || (files.inputs.empty() && !files.list), "with a text, no file is read");
  require(!(has_output_per_input(files) || files.root) || !(files.text || reads_standard_input),
          "a root, and an output for each input, need inputs that have paths");
  require(!reads_standard_input || files.list != "-",
          "standard input cannot be both the list and an input");
  require(!files.skip_existing || files.output_dir, "only outputs in a directory can be skipped");
  require(
      !files.in_place || (settings.task == Task::filter && settings.view == records::View::records),
      "only its filtered self can replace a file");
  std::string output = ascii::to_lower(files.output.value_or(files.output_dir.value_or("")));
  while (output.ends_with('/')) output.pop_back();
  require(
      settings.task != Task::extract || !without_compression_suffix(output).ends_with(".parquet"),
      "the output is JSON Lines, not Parquet: name it .jsonl, and convert it with DuckDB or the "
      "like");
}

/// What is wrong with every record is more likely the format or the charset that was named.
void refuse_if_all_bad(const records::Outcome& outcome) {
  if (!outcome.has_only_bad_records) return;
  const std::string& fault = outcome.report.first_fault;
  const auto warning = std::ranges::find_if(
      outcome.warnings, [&](const records::Problem& each) { return each.text.ends_with(fault); });
  records::Problem problem = warning == outcome.warnings.end() ? records::Problem{} : *warning;
  problem.text = "no record is good, so the file stays as it is: " + fault;
  throw records::RecordError(records::Place{}, std::move(problem));
}

void create_directories(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw io::write_error(path, error.message());
}

/// 0 if an input is a pipe or the like.
std::uint64_t total_size(const std::vector<Transfer>& transfers) {
  std::uint64_t total = 0;
  for (const auto& [input, output] : transfers) {
    std::error_code ignored;
    if (input.file) {
      total += input.file->size;
    } else if (input.path == "-" || std::filesystem::exists(input.path, ignored)) {
      return 0;
    }
  }
  return total;
}

class Job {
 public:
  Job(const Settings& settings, const Control& control)
      : settings_(settings),
        work_(settings),
        progress_(control.progress ? *control.progress : own_progress_),
        reading_{progress_.bytes_read, control.stop},
        writing_{bytes_written_, control.stop},
        reporter_(control.on_notice) {
    progress_.bytes_read = 0;
    progress_.bytes_to_read = 0;
  }

  Report run(const Files& files) {
    check_choices(settings_, files);
    const std::vector<Entry> inputs = list_inputs(files, settings_.task, reading_.stop, reporter_);
    const std::vector<Transfer> transfers = plan_transfers(inputs, settings_, files);
    if (const archive::PageRequest* const request = work_.page_request();
        request && files.skip_existing) {
      check_keys_of_existing(inputs, settings_, files, *request, reading_.stop);
    }
    progress_.bytes_to_read = total_size(transfers);

    if (files.output_dir) create_directories(*files.output_dir);
    // Opened first, so that a bad path does not come to light after hours of work.
    std::optional<Destination> statistics;
    if (files.statistics) statistics.emplace(*files.statistics);

    has_output_per_input(files) ? run_side_by_side(transfers, files) : run_in_a_row(inputs, files);

    Report report = close();
    report.inputs_skipped = inputs.size() - transfers.size();
    if (statistics) {
      statistics->write(to_json(report));
      statistics->commit();
    }
    return report;
  }

  Report run(Source& source, Sink& sink, const std::string& name) {
    Input input(source, reading_);
    reporter_.done(name,
                   process(input, sink, {.path = name, .compression = settings_.compression}));
    return close();
  }

 private:
  void run_in_a_row(const std::vector<Entry>& inputs, const Files& files) {
    const std::string target = files.output.value_or("-");
    const auto compression = settings_.compression.value_or(io::compression_by_suffix(target));
    Destination output(target);
    try {
      if (files.text) {
        process_text(*files.text, output, compression);
      } else {
        process_in_order(inputs, output, compression);
      }
    } catch (const IoError& error) {
      if (error.kind() != IoError::Kind::closed_pipe) throw;
    }
    if (!reporter_.any_failed()) return output.commit();
    if (inputs.size() > 1 && output.needs_commit()) {
      reporter_.tell("", {.message = printable(target) + " is not written", .is_warning = true});
    }
  }

  /// A member for each small input would be larger than its plain text, so those share theirs.
  void process_in_order(const std::vector<Entry>& inputs, Sink& output,
                        io::Compression compression) {
    MeteredSink stored(output, writing_);
    io::CompressingSink gathered(stored, compression);
    const bool may_gather =
        compression != io::Compression::none && inputs.size() > 1 && !work_.writes_archives();
    for (const Entry& entry : inputs) {
      const bool gathers = may_gather && entry.file && entry.file->size < small_input_size;
      if (!gathers) gathered.end_member();
      attempt(entry.path, Output::shared, [&] {
        Input input(entry.path, reading_);
        return work_on(input, gathers ? static_cast<Sink&>(gathered) : stored,
                       {.path = entry.path,
                        .entry = &entry,
                        .first = &entry == &inputs.front(),
                        .last = &entry == &inputs.back(),
                        .compression = gathers ? io::Compression::none : compression});
      });
    }
    gathered.end_member();
    // A compressed file is never empty.
    if (bytes_written_ == 0 && !reporter_.any_failed()) {
      stored.write(io::compress(compression, settings_.bom ? utf8_bom : ""));
    }
  }

  void process_text(const std::string& text, Sink& output, io::Compression compression) {
    attempt("", Output::shared, [&] {
      io::MemorySource source(text);
      Input input(source, reading_);
      auto outcome = process(input, output, {.is_text = true, .compression = compression});
      if (settings_.task == Task::filter && settings_.view == records::View::records) {
        output.write(io::compress(compression, "\n"));
      }
      return outcome;
    });
  }

  void run_side_by_side(const std::vector<Transfer>& transfers, const Files& files) {
    const std::size_t wanted = std::min<std::size_t>(transfers.size(), work_.threads().count());
    const std::size_t possible =
        io::openable_files(wanted * open_files_per_input) / open_files_per_input;
    const auto work = [&](std::size_t index) {
      const Transfer& transfer = transfers[index];
      attempt(transfer.input.path, Output::own, [&] { return process_alone(transfer, files); });
    };
    parallel::for_each_index(transfers.size(), work_.threads(), work,
                             std::max<std::size_t>(possible, 1));
  }

  records::Outcome process_alone(const Transfer& transfer, const Files& files) {
    const std::string& path = transfer.input.path;
    // A directory is refused when it is read.
    if (files.in_place && !io::is_replaceable(path) && !std::filesystem::is_directory(path)) {
      throw IoError("only a regular file can be replaced");
    }
    InputContext placement{.path = path,
                           .entry = &transfer.input,
                           .in_place = files.in_place,
                           .compression = settings_.compression};
    if (settings_.task == Task::extract) {
      placement.compression = io::compression_by_suffix(transfer.output);
    }
    std::optional<Input> input(std::in_place, path, reading_);
    if (files.output_dir) create_directories(io::folder_of(transfer.output));
    io::OutputFile output(transfer.output);
    records::Outcome outcome = process(*input, output, placement);
    if (files.in_place) refuse_if_all_bad(outcome);
    if (files.skip_existing && outcome.ends_early) {
      throw IoError(IoError::Kind::damaged_data,
                    "the input is truncated; it gets no output, so the next run takes it again");
    }
    input.reset();  // Not every system can replace a file that is open.
    output.commit();
    return outcome;
  }

  records::Outcome process(Input& input, Sink& output, const InputContext& placement) {
    MeteredSink metered(output, writing_);
    return work_on(input, metered, placement);
  }

  records::Outcome work_on(Input& input, Sink& output, const InputContext& placement) {
    return work_.run(input, output, placement,
                     [&](Notice warning) { reporter_.tell(placement.path, std::move(warning)); });
  }

  enum class Output { own, shared };

  /// Reports how the work on one input ends. What ends the whole job is thrown on.
  template <class Action>
  void attempt(const std::string& path, Output output, Action action) {
    reading_.heed_stop();
    records::Outcome outcome;
    try {
      outcome = action();
    } catch (const std::exception& error) {
      reading_.heed_stop();
      const auto* const fault = dynamic_cast<const IoError*>(&error);
      if (output == Output::shared && fault && fault->is_of_output()) throw;
      return reporter_.tell(path, notice_of(error));
    }
    reporter_.done(path, outcome);
  }

  Report close() {
    Report report = std::move(reporter_).close();
    report.bytes_in = progress_.bytes_read;
    report.bytes_out = bytes_written_;
    return report;
  }

  const Settings& settings_;
  Work work_;
  Progress own_progress_;
  Progress& progress_;
  std::atomic<std::uint64_t> bytes_written_ = 0;
  Meter reading_;
  Meter writing_;
  Reporter reporter_;
};

/// Whatever goes wrong leaves the library as a `UsageError` or a `Failure`.
template <class... Places>
Report run_job(const Settings& settings, const Control& control, Places&... places) try {
  return Job(settings, control).run(places...);
} catch (const UsageError&) {
  throw;
} catch (const Failure&) {
  throw;
} catch (const std::exception& error) {
  std::throw_with_nested(Failure(notice_of(error)));
}

}  // namespace

Report run(const Settings& settings, const Files& files, const Control& control) {
  return run_job(settings, control, files);
}

Report run(const Settings& settings, Source& source, Sink& sink, const Control& control,
           const std::string& name) {
  return run_job(settings, control, source, sink, name);
}

}  // namespace escpipe::jobs
