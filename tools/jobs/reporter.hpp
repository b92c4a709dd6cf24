// From what the engine throws and counts to notices and a report.
#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <mutex>
#include <string>

#include <escpipe/jobs.hpp>

#include "engine/parallel/stage_totals.hpp"
#include "engine/records/ledger.hpp"

namespace escpipe::jobs {

Notice notice_of(const std::exception& error);

/// The figures, as one line of JSON.
std::string to_json(const Report& report);

/// Collects the report of a job, from any thread.
class Reporter {
 public:
  explicit Reporter(std::function<void(const Notice&)> on_notice)
      : on_notice_(std::move(on_notice)) {}

  /// One that is not a warning fails its input.
  void tell(const std::string& input, Notice notice);

  void done(const std::string& input, const records::Outcome& outcome);

  /// Adds a count that is of no one input.
  void tally(const records::Tally& tally);

  /// These two are for when no other thread is at work.
  bool any_failed() const { return report_.inputs_failed > 0; }
  Report close() &&;

 private:
  std::function<void(const Notice&)> on_notice_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  Report report_;
  parallel::StageTotals stages_;
};

}  // namespace escpipe::jobs
