#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/parallel/stage_totals.hpp"
#include "tools/cli/job.hpp"

namespace escpipe::cli {

/// What a whole run has done.
struct Statistics {
  std::uint64_t inputs_done = 0;
  std::uint64_t inputs_skipped = 0;
  std::uint64_t inputs_failed = 0;
  /// As stored, so compressed if the files are.
  std::uint64_t bytes_in = 0;
  std::uint64_t bytes_out = 0;
  double seconds = 0;
  /// These two cover the inputs that are done.
  std::vector<Tally> records;
  parallel::StageTotals stages;

  void add_input(const Counts& counts);

  std::string as_text() const;
  std::string as_json() const;
};

}  // namespace escpipe::cli
