// Runs a format's reader and rewriters over the block runner.
#include <any>
#include <memory>
#include <optional>
#include <utility>

#include "engine/records/rewriter.hpp"

namespace escpipe::records {
namespace {

class BatchWorker final : public parallel::Worker {
 public:
  /// All workers take turns at `shared`, if there is one.
  BatchWorker(const Request& request, BatchRewriter* shared, Ledger& total)
      : rewriter_(shared ? *shared : own_.emplace(request)), total_(total) {}

  void process(const parallel::Block& block, parallel::Output& out) override {
    if (!own_) out.wait_for_turn();
    rewriter_.rewrite(std::any_cast<const PlacedBatch&>(block.note), block.bytes, out);
    out.afterwards([&total = total_, ledger = rewriter_.take_ledger()] { total.add(ledger); });
  }

 private:
  std::optional<BatchRewriter> own_;
  BatchRewriter& rewriter_;
  Ledger& total_;
};

}  // namespace

void check_reader(const Request& request) {
  request.format.make_reader(request);
  // A bad pipeline is refused now, even if no record ever comes.
  const BatchRewriter rewriter(request);
}

Outcome run_reader(const Request& request, Source& source, Sink& sink, const parallel::Plan& plan) {
  BatchCutter cutter(request);
  BatchRewriter in_order(request);
  BatchRewriter* const shared =
      in_order.needs_order() || cutter.reader().needs_order() ? &in_order : nullptr;
  Ledger total;
  const auto cut = [&](const parallel::Pending& pending) {
    PlacedBatch placed = cutter.cut(pending.bytes, pending.last);
    return parallel::Cut{.size = placed.size(), .note = std::move(placed)};
  };
  parallel::run_blocks(source, sink, plan, cut,
                       [&] { return std::make_unique<BatchWorker>(request, shared, total); });
  total.tally("records", "formulas", total.counts.formulas);
  return std::move(total).close(request.options);
}

}  // namespace escpipe::records
