#include "engine/records/lines.hpp"

#include <algorithm>
#include <functional>

#include "engine/simd/byte_finder.hpp"

namespace escpipe::records {
namespace {

/// Passes over the lines in which neither the format nor the pipeline has anything to do.
class PlainLineSkipper {
 public:
  PlainLineSkipper(const LineFilter& filter, BatchRewriter& rewriter, std::size_t max_record)
      : rewriter_(rewriter),
        fields_seen_(rewriter.editor().ledger().fields_seen),
        line_ends_(rewriter.batch().line_ends),
        max_record_(max_record) {
    const ByteSet ends(line_ends_.lone_cr ? "\r\n" : "\n");
    const std::optional<ByteSet> notable = rewriter.notable_bytes();
    if (notable && !filter.needs_parsing().contains('\n')) {
      notable_.emplace((*notable | filter.needs_parsing()) - ends);
    }
  }

  void skip(std::string_view& rest) {
    // Only a line that is parsed can show that a field exists.
    if (!notable_ || (!all_seen_ && !std::ranges::all_of(fields_seen_, std::identity{}))) return;
    all_seen_ = true;
    // Within this reach, no line can be too long.
    const std::string_view reach = rest.substr(0, max_record_);
    const std::size_t size = line_ends_.after_last(reach.substr(0, notable_->find(reach)));
    rewriter_.note_good(rest.substr(0, size));
    rest.remove_prefix(size);
  }

 private:
  BatchRewriter& rewriter_;
  const std::vector<bool>& fields_seen_;
  bool all_seen_ = false;
  LineEnds line_ends_;
  std::size_t max_record_;
  std::optional<simd::ByteFinder> notable_;
};

/// The parts of a batch, any of which may be empty.
struct LineBatch {
  void operator()(std::string_view bytes, BatchRewriter& rewriter) const {
    if (passing) rewriter.more_of_too_long(bytes.substr(0, start));
    const std::size_t lines = rewriter.batch().lines -
                              style.line_ends.count(bytes.substr(0, start)) -
                              style.line_ends.count(bytes.substr(end));
    if (start < end) filter_lines(bytes.substr(start, end - start), lines, rewriter);
    if (end < bytes.size()) refuse_too_long(bytes.substr(end), rewriter);
  }

  void filter_lines(std::string_view rest, std::size_t lines, BatchRewriter& rewriter) const {
    filter->start(rewriter.editor());
    PlainLineSkipper plain(*filter, rewriter, max_record);
    Framer framer(style, max_record);
    const LineEnds ends = style.line_ends;
    // Each line that is not visited is a record.
    std::size_t unvisited = lines;
    Ledger& ledger = rewriter.editor().ledger();
    const bool lacks_last_end = ends.strip(rest).size() == rest.size();
    for (plain.skip(rest); !rest.empty(); plain.skip(rest)) {
      const std::string_view whole = rest.substr(0, framer.first_end(rest, true));
      const std::string_view line = ends.strip(whole);
      rest.remove_prefix(whole.size());
      if (line.size() < whole.size()) --unvisited;
      if (style.has_quotes && ends.after_next(line) != npos) unvisited -= ends.count(line);
      if (line.size() > max_record) {
        refuse_too_long(whole, rewriter);
      } else if (!filter->take_comment(line)) {
        const Fate fate = rewriter.record(whole, line, [&] { filter->filter(line, rewriter); });
        const bool is_bad = fate == Fate::kept || fate == Fate::skipped;
        ledger.ends_early |= is_bad && lacks_last_end && filter->is_cut_off(line, rest);
      }
    }
    ledger.counts.records += unvisited;
  }

  void refuse_too_long(std::string_view record, BatchRewriter& rewriter) const {
    Problem problem = rewriter.past_limit();
    if (style.has_quotes) problem.text += ", or has a quote that is never closed";
    rewriter.too_long(record, record.data(), problem);
  }

  /// Before `start` lies the opening, or if `passing` the rest of a record that is too long. From
  /// `end` on lies the first piece of such a record.
  bool passing;
  std::size_t start;
  std::size_t end;
  std::shared_ptr<LineFilter> filter;
  RowStyle style;
  std::size_t max_record;
};

/// Each line is one value.
class WholeLineReader final : public LineReader {
 public:
  using LineReader::LineReader;

 private:
  struct WholeLine final : LineFilter {
    void filter(std::string_view line, BatchRewriter& rewriter) override {
      Editor& editor = rewriter.editor();
      if (line.empty()) return editor.end_value();
      const auto result = editor.filter({line}, [] { return ""; });
      if (result && stays_one_line) check_line_ends(line, *result);
    }
    bool stays_one_line = true;
  };

  std::unique_ptr<LineFilter> filter_for(std::string_view) override {
    auto filter = std::make_unique<WholeLine>();
    filter->stays_one_line = request().format.constraints.keep.contains('\n');
    return filter;
  }
};

}  // namespace

Batch LineReader::take(std::string_view pending, bool last) {
  const bool was_passing = passing_;
  std::size_t start = 0;
  if (!framer_) {
    const std::optional<std::size_t> opening = try_opening(pending, last);
    if (!opening) return {};
    start = *opening;
  } else if (passing_) {
    const std::size_t end = style_.line_ends.after_next(pending);
    passing_ = end == npos;
    start = std::min(end, pending.size());
  }

  const std::string_view rest = pending.substr(start);
  const std::size_t end = start + (last ? rest.size() : framer_->last_end(rest));
  // The last byte may be the CR of a line end.
  const bool overflows = end < pending.size() && pending.size() - end - 1 > framer_->reach();
  if (overflows) {
    passing_ = true;
    framer_.emplace(style_, request_.options.max_record);
  }
  const std::size_t size = overflows ? pending.size() : end;
  if (size == 0 && !last) return {};
  return {size, LineBatch{was_passing, start, end, filter_for(pending.substr(start, end - start)),
                          style_, request_.options.max_record}};
}

/// Returns the opening's size.
std::optional<std::size_t> LineReader::try_opening(std::string_view start, bool last) {
  // Each try starts afresh. So it waits for a line end, and with long rows for half as much again.
  constexpr std::size_t long_rows = 1 << 20;
  const bool is_due = too_few_ > long_rows
                          ? start.size() >= too_few_ + too_few_ / 2
                          : too_few_ == 0 || start.size() > long_rows ||
                                LineEnds{.lone_cr = true}.after_next(start, seen_ - 1) != npos;
  seen_ = start.size();
  if (!is_due && !last) return std::nullopt;
  too_few_ = start.size();
  const std::optional<Opening> opening = read_opening(start, last);
  if (!opening) return std::nullopt;
  style_ = opening->style;
  framer_.emplace(style_, request_.options.max_record);
  return opening->size;
}

void check_line_ends(std::string_view value, std::string_view result) {
  const bool gains_carriage_return =
      result.find('\r') != npos &&
      (std::ranges::count(result, '\r') > std::ranges::count(value, '\r') ||
       (result.ends_with('\r') && !value.ends_with('\r')));
  if (gains_carriage_return || result.find('\n') != npos) refuse_result(value, "gain a line end");
}

std::unique_ptr<Reader> make_lines_reader(const Request& request) {
  return std::make_unique<WholeLineReader>(request);
}

}  // namespace escpipe::records
