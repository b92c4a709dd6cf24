#include "engine/records/feed.hpp"

namespace escpipe::records {

void Feed::push(std::string_view bytes, BatchRewriter& rewriter, Sink& out) {
  take(pending_.empty() ? bytes : pending_.append(bytes), false, rewriter, out);
}

/// Leaves in `pending_` what it cannot take of `bytes`.
void Feed::take(std::string_view bytes, bool last, BatchRewriter& rewriter, Sink& out) {
  const PlacedBatch placed = cutter_.cut(bytes, last);
  if (placed.size() == 0 && !last) {
    if (pending_.empty()) pending_ = bytes;
    return;
  }
  try {
    rewriter.rewrite(placed, bytes.substr(0, placed.size()), out);
  } catch (...) {
    ledger_.add(rewriter.take_ledger());
    throw;
  }
  ledger_.add(rewriter.take_ledger());
  // A new string gives back the room that a long record took.
  std::string(bytes.substr(placed.size())).swap(pending_);
}

}  // namespace escpipe::records
