#include "tools/cli/records_job.hpp"

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/core/wording.hpp"
#include "engine/records/run.hpp"
#include "tools/cli/bad_records.hpp"

namespace escpipe::cli {
namespace {

using records::Format;

records::Options options_of(const Settings& settings) {
  const std::map<std::string_view, Format> formats{
      {"lines", Format::lines}, {"tsv", Format::tsv},     {"csv", Format::csv},
      {"log", Format::log},     {"jsonl", Format::jsonl}, {"cdxj", Format::cdxj}};
  return {.format = formats.at(settings.format),
          .fields = settings.fields,
          .delimiter = settings.delimiter,
          .header = settings.header,
          .allow_formulas = settings.allow_formulas,
          .on_error = error_policy(settings),
          .max_record = settings.max_record};
}

std::vector<std::string> warnings_of(const records::Report& report) {
  const records::Counts& counts = report.counts;
  std::vector<std::string> warnings;
  if (const std::uint64_t bad = counts.kept + counts.skipped; bad > 0) {
    warnings.push_back(fate_of_bad_records(counts) + (bad == 1 ? ", at " : ", the first at ") +
                       report.first_fault);
  }
  if (counts.formulas > 0) {
    warnings.push_back(
        "put ' before " + count_of(counts.formulas, "cell") +
        " that a spreadsheet would run as a formula; --allow-formulas turns this off");
  }
  for (const std::string& field : report.missing_fields) {
    warnings.push_back("no record has the field " + quote(field));
  }
  return warnings;
}

std::vector<Tally> tallies_of(const records::Counts& counts) {
  return {
      {"total", counts.records}, {"changed", counts.changed}, {"bad", counts.kept + counts.skipped},
      {"kept", counts.kept},     {"skipped", counts.skipped}, {"formulas", counts.formulas}};
}

}  // namespace

Job make_records_job(const Settings& settings, const PipelineFactory& make_pipeline) {
  const records::Options options = options_of(settings);
  // Wrong usage is refused once, before any file is opened.
  const records::Request checked(options, make_pipeline);
  return [options, make_pipeline](const Task& task) {
    const records::Request request(options, make_pipeline, task.constraints);
    records::Outcome outcome = records::run(request, task.source, task.sink, task.plan);
    return Counts{std::move(outcome.stages), tallies_of(outcome.report.counts),
                  warnings_of(outcome.report)};
  };
}

}  // namespace escpipe::cli
