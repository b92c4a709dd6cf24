#include "engine/records/rewriter.hpp"

#include <fmt/format.h>

#include <any>
#include <memory>
#include <utility>

#include "engine/core/ascii.hpp"
#include "engine/parallel/charset_census.hpp"

namespace escpipe::records {
namespace {

const char* end_of(std::string_view text) { return text.data() + text.size(); }

/// What an input is, if it is not in `format` and starts with `line`. Empty if nothing tells.
std::string_view likely_format(std::string_view line, std::string_view format, bool too_long) {
  if (line.starts_with("<?xml")) return "xml";
  if (!line.starts_with('[') && !line.starts_with('{')) return {};
  // As JSON Lines, it may just be a bad line, unless it is a long array, leaves a value open, or
  // goes on to a second one.
  const bool goes_on = too_long ? line.starts_with('[')
                                : ByteSet("[{,").contains(line.back()) ||
                                      line.find("}\r{") != npos || line.find("}{") != npos;
  return format != "jsonl" || goes_on ? "json" : "";
}

/// Shows a census what it passes on.
class CountedSink final : public Sink {
 public:
  CountedSink(Sink& out, parallel::CensusTaker& census) : out_(out), census_(census) {}

  void write(std::string_view bytes) override {
    census_.note_output(bytes);
    out_.write(bytes);
  }

 private:
  Sink& out_;
  parallel::CensusTaker& census_;
};

class BatchWorker final : public parallel::Worker {
 public:
  /// All workers take turns at `shared`, if there is one.
  BatchWorker(const Request& request, BatchRewriter* shared, Ledger& total)
      : rewriter_(shared ? *shared : own_.emplace(request)),
        total_(total),
        census_(request.census) {}

  void process(const parallel::Block& block, parallel::Output& out) override {
    if (!own_) out.wait_for_turn();
    census_.note_input(block.bytes);
    CountedSink counted(out, census_);
    rewriter_.rewrite(std::any_cast<const PlacedBatch&>(block.note), block.bytes,
                      census_.is_counting() ? counted : static_cast<Sink&>(out));
    census_.end_block(out);
    out.afterwards([&total = total_, ledger = rewriter_.take_ledger()] { total.add(ledger); });
  }

 private:
  std::optional<BatchRewriter> own_;
  BatchRewriter& rewriter_;
  Ledger& total_;
  parallel::CensusTaker census_;
};

}  // namespace

BatchRewriter::BatchRewriter(const Request& request)
    : request_(request),
      editor_(request, request.format.constraints, [this](const char* at) { return locate(at); }) {}

void BatchRewriter::rewrite(const PlacedBatch& placed, std::string_view bytes, Sink& out) {
  placed_ = &placed;
  bytes_ = bytes.substr(placed.mark);
  out_ = &out;
  unwritten_ = record_start_ = unchecked_ = located_ = bytes.data();
  line_ = placed.first_line;
  dropped_the_end_ = false;
  try {
    if (placed.batch.filter) placed.batch.filter(bytes_, *this);
    if (editor_.charset_guard()) check_copied_before(bytes.substr(bytes.size()));
  } catch (const RecordError&) {
    copy_up_to(record_start_);
    throw;
  } catch (const ResultTooLong&) {
    copy_up_to(record_start_);
    throw;
  }
  copy_up_to(end_of(bytes));
  if (!dropped_the_end_ && !editor_.lists()) out.write(placed.missing_end);
}

void BatchRewriter::too_long(std::string_view piece, const char* start, Problem problem) {
  start_record(piece);
  suggest_format({start, end_of(piece)}, problem);
  editor_.ledger().reject(RecordError(locate(start), std::move(problem)),
                          request_.options.on_error);
  more_of_too_long(piece);
}

void BatchRewriter::more_of_too_long(std::string_view piece) {
  unchecked_ = end_of(piece);
  if (request_.options.on_error == OnError::skip) drop(piece);
}

Problem BatchRewriter::past_limit() const {
  return {fmt::format("the record is longer than the limit of {}",
                      count_of(request_.options.max_record, "byte")),
          Problem::Kind::too_long};
}

void BatchRewriter::fault(const char* at, Problem problem) {
  if (request_.options.on_error == OnError::fail) fail(at, std::move(problem));
  ++editor_.ledger().counts.records;
  suggest_format({at, end_of(bytes_)}, problem);
  editor_.ledger().reject(RecordError(locate(at), std::move(problem)), OnError::keep);
}

void BatchRewriter::fail(const char* at, Problem problem) {
  record_start_ = at;
  suggest_format({at, end_of(bytes_)}, problem);
  throw RecordError(locate(at), std::move(problem));
}

void BatchRewriter::drop(std::string_view bytes) {
  copy_up_to(bytes.data());
  unwritten_ = end_of(bytes);
  dropped_the_end_ = unwritten_ == end_of(bytes_);
}

std::optional<ByteSet> BatchRewriter::notable_bytes() {
  if (request_.options.view == View::values || editor_.charset_guard()) return std::nullopt;
  return editor_.traits().triggers;
}

JsonFilter& BatchRewriter::json() {
  if (!json_) json_.emplace(request_.options.fields);
  return *json_;
}

void BatchRewriter::check_copied_before(std::string_view record) {
  const std::string_view copied(unchecked_, record.data());
  unchecked_ = end_of(record);
  try {
    editor_.charset_guard()->check_copied(copied);
  } catch (const BadRecord& bad) {
    fault(copied.data(), bad.problem);
  }
}

void BatchRewriter::write_record(Fate fate, std::string_view whole, std::string_view content) {
  if (fate == Fate::changed) ++editor_.ledger().counts.changed;
  if (editor_.lists()) {
    out_->write(editor_.listing());
  } else if (fate == Fate::skipped) {
    drop(whole);
  } else if (fate == Fate::changed) {
    copy_up_to(content.data());
    out_->write(editor_.splicer().spliced());
    unwritten_ = editor_.splicer().rest().data();
  }
}

void BatchRewriter::copy_up_to(const char* end) {
  if (end <= unwritten_) return;
  if (!editor_.lists()) out_->write({unwritten_, end});
  unwritten_ = end;
}

Place BatchRewriter::locate(const char* at) {
  if (at < located_) {
    line_ -= placed_->line_ends.count({at, located_});
  } else {
    line_ += placed_->line_ends.count({located_, at});
  }
  located_ = at;
  return Place::line(line_);
}

/// An input that fails at its very start may be in another format.
void BatchRewriter::suggest_format(std::string_view record, Problem& problem) const {
  const bool too_long = problem.kind == Problem::Kind::too_long;
  if (placed_->first_line > 1 || (problem.kind != Problem::Kind::other && !too_long)) return;
  const std::string_view before(bytes_.data(), record.data());
  const std::string_view line = ascii::trim(record.substr(0, record.find('\n')));
  if (before.find_first_not_of(" \t\r\n") != npos || line.empty()) return;
  const std::string_view format = request_.format.name;
  const std::string_view likely = likely_format(line, format, too_long);
  if (likely.empty() || likely == format || (too_long && format != "jsonl")) return;
  problem = {fmt::format("{}; the input looks like {}", problem.text, likely),
             Problem::Kind::other_format, std::string(likely)};
}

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
