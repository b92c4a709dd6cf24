#include "engine/records/reader.hpp"

namespace escpipe::records {

PlacedBatch BatchCutter::cut(std::string_view pending, bool last) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  PlacedBatch placed{.first_line = next_line_};
  if (!started_) {
    if (!last && pending.size() < mark.size() && mark.starts_with(pending)) return {};
    if (pending.starts_with(mark)) placed.mark = mark.size();
  }
  pending.remove_prefix(placed.mark);
  placed.batch = reader_->take(pending, last);
  if (placed.batch.size == 0 && !last) return {};
  started_ = true;
  placed.line_ends = reader_->line_ends();

  const std::string_view bytes = pending.substr(0, placed.batch.size);
  placed.lines = placed.line_ends.count(bytes);
  next_line_ += placed.lines;
  if (!bytes.empty()) note_line_ends(bytes, placed.line_ends);
  if (last && more_follows_ && inside_line_) placed.missing_end = line_end_;
  return placed;
}

void BatchCutter::note_line_ends(std::string_view bytes, LineEnds line_ends) {
  const std::string_view lines = bytes.substr(0, line_ends.after_last(bytes));
  inside_line_ = lines.size() < bytes.size();
  if (lines.empty()) return;
  line_end_ = lines.ends_with("\r\n") ? "\r\n" : lines.ends_with('\r') ? "\r" : "\n";
}

}  // namespace escpipe::records
