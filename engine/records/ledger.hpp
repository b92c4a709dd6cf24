// What has become of the records, and the policy for bad ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <escpipe/records.hpp>

#include "engine/parallel/stage_totals.hpp"

namespace escpipe::records {

/// Why a record cannot be filtered. Whoever catches it knows the place.
class BadRecord : public std::runtime_error {
 public:
  explicit BadRecord(Problem cause) : std::runtime_error(cause.text), problem(std::move(cause)) {}
  explicit BadRecord(const std::string& cause) : BadRecord(Problem{cause}) {}

  Problem problem;
};

/// A count under its keys in the statistics, which are in snake_case.
struct Tally {
  std::string group;
  std::string name;
  std::uint64_t count = 0;
};

/// What a run reports.
struct Outcome {
  Report report;
  parallel::StageTotals stages;
  /// In the order to show them.
  std::vector<Tally> tallies;
  std::vector<Problem> warnings;
  /// The input was cut off inside a record or a compressed member, and the policy let that pass.
  bool ends_early = false;
  /// Some records were bad, and all the others blank.
  bool has_only_bad_records = false;
};

/// Each thread keeps one for its block, and the blocks' ledgers are added up in their order.
struct Ledger {
  Counts counts;
  /// Of the first record that was kept or skipped.
  std::optional<RecordError> first_fault;
  /// For each of `Options::fields`, whether a record has had it.
  std::vector<bool> fields_seen;
  /// What a format counts besides.
  std::vector<Tally> tallies;
  /// About single records: the first few.
  std::vector<Problem> warnings;
  parallel::StageTotals stages;
  /// Whether a record was good and not blank, for a format whose empty lines count as records.
  std::optional<bool> has_good_record;
  bool ends_early = false;

  /// The error policy: throws `fault` under `OnError::fail`, and else counts it. Returns whether
  /// the record is kept.
  bool reject(const RecordError& fault, OnError policy);

  void tally(std::string_view group, std::string_view name, std::uint64_t count = 1);

  void warn(Problem warning);

  void add(const Ledger& later);

  /// Puts the counts, as the group "records", before the tallies, and warns of bad records,
  /// formulas and missing fields.
  Outcome close(const Options& options) &&;
};

/// "line 3" or "record at byte 70".
std::string describe(Place place);

/// "1 cell", "2 cells"
std::string count_of(std::uint64_t count, std::string_view noun);

}  // namespace escpipe::records
