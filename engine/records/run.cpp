#include "engine/records/run.hpp"

#include <memory>
#include <utility>

#include "engine/records/block_filter.hpp"
#include "engine/records/cutter.hpp"

namespace escpipe::records {
namespace {

/// Adds up the blocks in their order, which is what turns a place in a block into a line number.
class Ledger {
 public:
  explicit Ledger(const Options& options) : options_(options), seen_(options.fields.size()) {}

  void add(const BlockSummary& block) {
    if (block.first_fault && outcome_.report.first_fault.empty()) {
      const std::uint64_t line = lines_ + block.first_fault->lines_before + 1;
      if (options_.on_error == OnError::fail) throw RecordError(line, block.first_fault->cause);
      outcome_.report.first_fault = RecordError(line, block.first_fault->cause).what();
    }
    lines_ += block.line_feeds;
    outcome_.report.counts += block.counts;
    outcome_.stages.add(block.stages);
    for (std::size_t field = 0; field < seen_.size(); ++field) {
      if (block.fields_seen[field]) seen_[field] = true;
    }
  }

  Outcome close() && {
    for (std::size_t field = 0; field < seen_.size(); ++field) {
      if (!seen_[field]) outcome_.report.missing_fields.push_back(options_.fields[field]);
    }
    return std::move(outcome_);
  }

 private:
  const Options& options_;
  std::vector<bool> seen_;
  std::uint64_t lines_ = 0;
  Outcome outcome_;
};

class RecordWorker final : public parallel::Worker {
 public:
  RecordWorker(const Request& request, const Head& head, Ledger& ledger)
      : filter_(request, head), ledger_(ledger) {}

  void process(const parallel::Block& block, parallel::Output& out) override {
    out.afterwards(
        [&ledger = ledger_, summary = filter_.filter(block, out)] { ledger.add(summary); });
  }

 private:
  BlockFilter filter_;
  Ledger& ledger_;
};

}  // namespace

Outcome run(const Request& request, Source& source, Sink& sink, const parallel::Plan& plan) {
  Cutter cutter(request);
  Ledger ledger(request.options);
  parallel::run_blocks(
      source, sink, plan, [&](const parallel::Pending& pending) { return cutter.cut(pending); },
      [&] { return std::make_unique<RecordWorker>(request, cutter.head(), ledger); });
  return std::move(ledger).close();
}

}  // namespace escpipe::records
