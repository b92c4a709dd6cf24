#include "engine/records/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/wording.hpp"

namespace escpipe::records {
namespace {

/// "kept 2 bad records, the first at line 7: ..."
Problem warn_of_bad_records(const Counts& counts, const RecordError& first) {
  std::string fate = "skipped " + count_of(counts.skipped, "bad record");
  if (counts.kept > 0) {
    fate = "kept " + count_of(counts.kept, "bad record") +
           (counts.skipped > 0 ? fmt::format(" and skipped {}", counts.skipped) : "");
  }
  const char* const lead = first.place().unit == Place::Unit::byte ? "starting with the"
                           : counts.kept + counts.skipped == 1     ? "at"
                                                                   : "the first at";
  Problem warning = first.problem();
  warning.text = fmt::format("{}, {} {}", fate, lead, first.what());
  return warning;
}

}  // namespace

RecordError::RecordError(Place place, Problem problem)
    : std::runtime_error(place.unit == Place::Unit::none ? problem.text
                                                         : describe(place) + ": " + problem.text),
      place_(place),
      problem_(std::move(problem)) {}

bool Ledger::reject(const RecordError& fault, OnError policy) {
  if (policy == OnError::fail) throw fault;
  if (!first_fault) first_fault = fault;
  ++(policy == OnError::keep ? counts.kept : counts.skipped);
  return policy == OnError::keep;
}

void Ledger::tally(std::string_view group, std::string_view name, std::uint64_t count) {
  const auto known = std::ranges::find_if(
      tallies, [&](const Tally& each) { return each.name == name && each.group == group; });
  if (known == tallies.end()) {
    tallies.push_back({std::string(group), std::string(name), count});
  } else {
    known->count += count;
  }
}

void Ledger::warn(Problem warning) {
  constexpr std::size_t most = 10;
  if (warnings.size() < most) warnings.push_back(std::move(warning));
}

void Ledger::add(const Ledger& later) {
  counts += later.counts;
  if (!first_fault) first_fault = later.first_fault;
  fields_seen.resize(std::max(fields_seen.size(), later.fields_seen.size()));
  for (std::size_t field = 0; field < later.fields_seen.size(); ++field) {
    if (later.fields_seen[field]) fields_seen[field] = true;
  }
  for (const Tally& each : later.tallies) tally(each.group, each.name, each.count);
  for (const Problem& warning : later.warnings) warn(warning);
  stages.add(later.stages);
  has_good_record = std::max(has_good_record, later.has_good_record);
  ends_early |= later.ends_early;
}

Outcome Ledger::close(const Options& options) && {
  Outcome outcome{.report = {counts}, .stages = std::move(stages), .ends_early = ends_early};
  outcome.tallies = {{"records", "total", counts.records},
                     {"records", "changed", counts.changed},
                     {"records", "bad", counts.kept + counts.skipped},
                     {"records", "kept", counts.kept},
                     {"records", "skipped", counts.skipped}};
  outcome.tallies.insert(outcome.tallies.end(), tallies.begin(), tallies.end());

  const std::uint64_t bad = counts.kept + counts.skipped;
  outcome.has_only_bad_records = bad > 0 && !has_good_record.value_or(counts.records > bad);
  if (first_fault) {
    outcome.report.first_fault = first_fault->what();
    outcome.warnings.push_back(warn_of_bad_records(counts, *first_fault));
  }
  if (counts.formulas > 0) {
    outcome.warnings.push_back(
        {fmt::format("put ' before {} that a spreadsheet would run as a formula",
                     count_of(counts.formulas, "cell")),
         Problem::Kind::formulas});
  }
  fields_seen.resize(options.fields.size());
  for (std::size_t field = 0; field < fields_seen.size(); ++field) {
    if (fields_seen[field]) continue;
    outcome.report.missing_fields.push_back(options.fields[field]);
    outcome.warnings.push_back(
        {"no record has the field " + quote(options.fields[field]), Problem::Kind::missing_field});
  }
  outcome.warnings.insert(outcome.warnings.end(), warnings.begin(), warnings.end());
  return outcome;
}

std::string describe(Place place) {
  return fmt::format("{} {}", place.unit == Place::Unit::byte ? "record at byte" : "line",
                     place.number);
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace escpipe::records
