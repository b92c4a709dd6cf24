#include "tools/cli/warc_job.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <string>

#include "engine/core/wording.hpp"
#include "tools/archive/archive.hpp"
#include "tools/archive/text_codec.hpp"
#include "tools/cli/bad_records.hpp"

namespace escpipe::cli {
namespace {

std::uint64_t unreadable_count(const warc::Report& report) {
  return std::reduce(report.unreadable.begin(), report.unreadable.end());
}

/// Every record is changed, copied, unreadable, kept or skipped.
std::vector<Tally> tallies(const warc::Report& report) {
  const records::Counts& counts = report.counts;
  const std::uint64_t unreadable = unreadable_count(report);
  std::vector<Tally> tallies{
      {"total", counts.records},
      {"changed", counts.changed},
      {"copied", counts.records - counts.changed - unreadable - counts.kept - counts.skipped},
      {"bad", counts.kept + counts.skipped},
      {"kept", counts.kept},
      {"skipped", counts.skipped},
      {"unreadable", unreadable}};
  for (std::size_t i = 0; i < report.unreadable.size(); ++i) {
    tallies.push_back({std::string(warc::unreadable_names[i]), report.unreadable[i]});
  }
  return tallies;
}

/// "2 broken coding, 1 too large"
std::string causes(const warc::Report& report) {
  std::string text;
  for (std::size_t i = 0; i < report.unreadable.size(); ++i) {
    if (report.unreadable[i] == 0) continue;
    text += (text.empty() ? "" : ", ") + std::to_string(report.unreadable[i]) + " ";
    text += warc::unreadable_names[i];
  }
  std::ranges::replace(text, '_', ' ');
  return text;
}

std::vector<std::string> warnings(const warc::Report& report, const warc::Settings& settings) {
  std::vector<std::string> lines;
  const records::Counts& counts = report.counts;
  if (const std::uint64_t unreadable = unreadable_count(report)) {
    lines.push_back("copied " + count_of(unreadable, "unreadable payload") + ": " + causes(report));
  }
  if (counts.kept + counts.skipped > 0) {
    lines.push_back(fate_of_bad_records(counts) + ", starting with the " + report.first_fault);
  }
  for (std::size_t i = 0; i < settings.headers.size(); ++i) {
    if (counts.records > 0 && report.headers_met[i] == 0) {
      lines.push_back("no record has the header " + quote(settings.headers[i]));
    }
  }
  return lines;
}

}  // namespace

Job make_warc_job(const Settings& settings, const PipelineFactory& make_pipeline) {
  const warc::Settings archive{.make_pipeline = make_pipeline,
                               .make_codec = payload::make_text_codec,
                               .headers = settings.fields,
                               .on_error = error_policy(settings),
                               .max_record = settings.max_record};
  archive.check();
  return [archive](const Task& task) {
    const warc::Report report = warc::filter_archive(task.source, task.sink, task.plan, archive);
    return Counts{report.stages, tallies(report), warnings(report, archive)};
  };
}

}  // namespace escpipe::cli
