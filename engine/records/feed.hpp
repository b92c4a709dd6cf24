#pragma once

#include <string>
#include <string_view>

#include "engine/records/reader.hpp"
#include "engine/records/rewriter.hpp"

namespace escpipe::records {

/// One input whose bytes are pushed as they come, such as a connection: the records that are then
/// whole are written at once, exactly as a run writes them.
///
/// It holds only the unfinished record, and a few hundred bytes. The pipeline and all buffers are
/// the rewriter's, which all the feeds of a thread can share. Both are made from one request, which
/// must outlive them.
class Feed {
 public:
  explicit Feed(const Request& request) : cutter_(request) {}

  /// Each throws `RecordError` after writing the records before the fault. Then the feed is over.
  void push(std::string_view bytes, BatchRewriter& rewriter, Sink& out);
  /// The input has ended, so what is left is its last record.
  void finish(BatchRewriter& rewriter, Sink& out) { take(pending_, true, rewriter, out); }

  /// All that was pushed has been answered, and ends with a line.
  bool at_record_end() const { return pending_.empty() && !cutter_.inside_line(); }

  const Ledger& ledger() const { return ledger_; }

 private:
  void take(std::string_view bytes, bool last, BatchRewriter& rewriter, Sink& out);

  BatchCutter cutter_;
  std::string pending_;
  Ledger ledger_;
};

}  // namespace escpipe::records
