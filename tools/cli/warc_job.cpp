#include "tools/cli/warc_job.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <string>

#include "engine/core/wording.hpp"
#include "engine/records/warc/archive.hpp"
#include "filters/payload/text_codec.hpp"

namespace escpipe::cli {
namespace {

records::OnError on_error_named(const std::string& name) {
  if (name == "keep") return records::OnError::keep;
  return name == "skip" ? records::OnError::skip : records::OnError::fail;
}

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

std::string counted(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::vector<std::string> warnings(const warc::Report& report, const warc::Settings& settings) {
  std::vector<std::string> lines;
  const records::Counts& counts = report.counts;
  if (const std::uint64_t unreadable = unreadable_count(report)) {
    lines.push_back("copied " + counted(unreadable, "unreadable payload") + ": " + causes(report));
  }
  if (const std::uint64_t bad = counts.kept + counts.skipped) {
    lines.push_back((counts.kept > 0 ? "kept " : "skipped ") + counted(bad, "bad record") +
                    ", starting with the " + report.first_fault);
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
  if (settings.encoding) {
    throw UsageError(
        "--encoding would break a WARC file, whose payloads declare their own charsets");
  }
  const warc::Settings archive{.make_pipeline = make_pipeline,
                               .make_codec = payload::make_text_codec,
                               .headers = settings.fields,
                               .on_error = on_error_named(settings.on_error),
                               .max_record = settings.max_record};
  archive.check();
  return [archive](const Task& task) {
    const warc::Report report = warc::filter_archive(task.source, task.sink, task.plan, archive);
    return Counts{report.stages, tallies(report), warnings(report, archive)};
  };
}

}  // namespace escpipe::cli
