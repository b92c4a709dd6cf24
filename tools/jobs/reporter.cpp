#include "tools/jobs/reporter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <new>
#include <utility>
#include <vector>

#include "engine/core/wording.hpp"
#include "engine/records/json/json_filter.hpp"

namespace escpipe::jobs {
namespace {

using Kind = Notice::Kind;

Kind kind_of(const records::Problem& problem) {
  switch (problem.kind) {
    case records::Problem::Kind::too_long: return Kind::record_too_long;
    case records::Problem::Kind::ambiguous_delimiter: return Kind::ambiguous_delimiter;
    case records::Problem::Kind::not_utf8: return Kind::not_utf8;
    case records::Problem::Kind::other_format: return Kind::other_format;
    case records::Problem::Kind::missing_field: return Kind::missing_field;
    case records::Problem::Kind::formulas: return Kind::formulas;
    case records::Problem::Kind::byte_escape: return Kind::byte_escape;
    default: return Kind::bad_data;
  }
}

Kind kind_of(const IoError& error) {
  switch (error.kind()) {
    case IoError::Kind::output_limit: return Kind::output_limit;
    case IoError::Kind::other_archive: return Kind::not_unpacked;
    case IoError::Kind::mount_point: return Kind::not_replaceable;
    default: return Kind::io;
  }
}

Notice notice_of(const records::Problem& problem, std::string_view message) {
  return {.kind = kind_of(problem),
          .message = printable(message),
          .likely_format = problem.likely_format};
}

void add(std::vector<Report::Tally>& totals, const records::Tally& tally) {
  const auto known = std::ranges::find_if(totals, [&](const Report::Tally& total) {
    return total.group == tally.group && total.name == tally.name;
  });
  if (known == totals.end()) {
    totals.push_back({tally.group, tally.name, tally.count});
  } else {
    known->count += tally.count;
  }
}

std::string in_json(std::string_view text) {
  io::Buffer escaped;
  records::escape_json(text, escaped);
  return std::string(escaped.view());
}

}  // namespace

Notice notice_of(const std::exception& error) {
  if (const auto* failure = dynamic_cast<const Failure*>(&error)) return failure->notice();
  if (const auto* fault = dynamic_cast<const records::RecordError*>(&error)) {
    return notice_of(fault->problem(), error.what());
  }
  if (dynamic_cast<const std::bad_alloc*>(&error)) return {Kind::out_of_memory, "out of memory"};
  Notice notice{.message = printable(error.what())};
  if (dynamic_cast<const DataError*>(&error)) notice.kind = Kind::bad_data;
  if (const auto* fault = dynamic_cast<const IoError*>(&error)) notice.kind = kind_of(*fault);
  return notice;
}

std::string to_json(const Report& report) {
  // "records" is there even if it is empty.
  std::map<std::string, std::vector<std::string>> tallies = {{"records", {}}};
  for (const auto& [group, name, count] : report.tallies) {
    tallies[group].push_back(fmt::format(R"("{}": {})", in_json(name), count));
  }
  std::string groups;
  for (const auto& [group, members] : tallies) {
    groups += fmt::format(R"("{}": {{{}}}, )", group, fmt::join(members, ", "));
  }
  std::vector<std::string> stages;
  stages.reserve(report.stages.size());
  for (const auto& [name, bytes_in, bytes_out, escapes, left_encoded] : report.stages) {
    stages.push_back(
        fmt::format(R"({{"name": "{}", "bytes_in": {}, "bytes_out": {}, "escapes": {}{}}})",
                    in_json(name), bytes_in, bytes_out, escapes,
                    left_encoded > 0 ? fmt::format(R"(, "left_encoded": {})", left_encoded) : ""));
  }
  return fmt::format(R"({{"inputs": {{"done": {}, "skipped": {}, "failed": {}}}, )"
                     R"("bytes_in": {}, "bytes_out": {}, "seconds": {:.6f}, {}"stages": [{}]}})"
                     "\n",
                     report.inputs_done, report.inputs_skipped, report.inputs_failed,
                     report.bytes_in, report.bytes_out, report.seconds, groups,
                     fmt::join(stages, ", "));
}

void Reporter::tell(const std::string& input, Notice notice) {
  notice.input = input;
  const std::lock_guard lock(mutex_);
  if (!notice.is_warning) ++report_.inputs_failed;
  report_.notices.push_back(std::move(notice));
  if (on_notice_) on_notice_(report_.notices.back());
}

void Reporter::done(const std::string& input, const records::Outcome& outcome) {
  for (const records::Problem& problem : outcome.warnings) {
    Notice warning = notice_of(problem, problem.text);
    warning.is_warning = true;
    tell(input, std::move(warning));
  }
  const std::lock_guard lock(mutex_);
  stages_.add(outcome.stages);
  for (const records::Tally& tally : outcome.tallies) add(report_.tallies, tally);
  if (outcome.ends_early) add(report_.tallies, {"files", "truncated", 1});
  ++report_.inputs_done;
}

void Reporter::tally(const records::Tally& tally) {
  const std::lock_guard lock(mutex_);
  add(report_.tallies, tally);
}

Report Reporter::close() && {
  for (const auto& stage : stages_.stages()) {
    report_.stages.push_back(
        {stage.name, stage.bytes_in, stage.bytes_out, stage.escapes, stage.left_encoded});
  }
  report_.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  return std::move(report_);
}

}  // namespace escpipe::jobs
