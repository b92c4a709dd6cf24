#include "engine/records/block_filter.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "engine/records/cutter.hpp"

namespace escpipe::records {

BlockFilter::BlockFilter(const Request& request, const Head& head)
    : options_(request.options),
      framer_(head.dialect),
      record_filter_(make_record_filter(request, head)),
      workspace_{.values = ValueFilter(request.make_pipeline(request.constraints)),
                 .fields_seen = std::vector<bool>(options_.fields.size())},
      notable_((workspace_.values.traits().triggers | record_filter_->needs_parsing()) -
               ByteSet("\n")) {}

BlockSummary BlockFilter::filter(const parallel::Block& block, Sink& out) {
  switch (static_cast<Content>(block.tag)) {
    case Content::records: filter_records(block.bytes, out); break;
    case Content::head:
      summary_.line_feeds = count_line_feeds(block.bytes);
      out.write(block.bytes);
      break;
    case Content::oversize:
      if (!block.continues) {
        ++summary_.counts.records;
        count_fault(too_long());
      }
      summary_.line_feeds = count_line_feeds(block.bytes);
      if (options_.on_error == OnError::keep) out.write(block.bytes);
      break;
  }
  summary_.fields_seen = workspace_.fields_seen;
  summary_.stages = workspace_.values.take_totals();
  return std::exchange(summary_, {});
}

// Records that stay as they are pile up in `unwritten`, and are written in one piece.
void BlockFilter::filter_records(std::string_view rest, Sink& out) {
  const char* unwritten = rest.data();
  const Splicer& splicer = workspace_.splicer;
  for (skip_plain_lines(rest); !rest.empty(); skip_plain_lines(rest)) {
    const std::string_view record = framer_.first_record(rest);
    rest.remove_prefix(record.size());
    ++summary_.counts.records;
    if (std::optional<std::string> fault = try_record(record)) {
      count_fault(std::move(*fault));
      if (options_.on_error != OnError::keep) {
        out.write({unwritten, record.data()});
        if (options_.on_error == OnError::fail) return;
        unwritten = rest.data();
      }
    } else if (splicer.changed()) {
      ++summary_.counts.changed;
      summary_.counts.formulas += workspace_.formulas;
      out.write({unwritten, record.data()});
      out.write(splicer.spliced());
      unwritten = splicer.rest().data();
    }
    summary_.line_feeds += framer_.line_feeds_in(record);
  }
  out.write({unwritten, rest.data()});
}

void BlockFilter::skip_plain_lines(std::string_view& rest) {
  // Only a line that is parsed can show that a field exists.
  if (!all_fields_seen_) {
    all_fields_seen_ = std::ranges::all_of(workspace_.fields_seen, std::identity{});
    if (!all_fields_seen_) return;
  }
  // Within this reach, no line can be too long.
  const std::string_view reach = rest.substr(0, options_.max_record);
  const std::size_t size = after_last_line_feed(reach.substr(0, notable_.find(reach)));
  const std::size_t lines = count_line_feeds(rest.substr(0, size));
  summary_.counts.records += lines;
  summary_.line_feeds += lines;
  rest.remove_prefix(size);
}

/// Leaves the record's changes in the splicer, or returns what is wrong with it.
std::optional<std::string> BlockFilter::try_record(std::string_view record) {
  const std::string_view content = without_line_end(record);
  if (content.size() > options_.max_record) return too_long();
  workspace_.splicer.start(content);
  workspace_.formulas = 0;
  try {
    if (!content.empty()) record_filter_->filter(content, workspace_);
  } catch (const BadRecord& bad) {
    return bad.what();
  }
  return std::nullopt;
}

void BlockFilter::count_fault(std::string cause) {
  ++(options_.on_error == OnError::skip ? summary_.counts.skipped : summary_.counts.kept);
  if (!summary_.first_fault) summary_.first_fault = {summary_.line_feeds, std::move(cause)};
}

std::string BlockFilter::too_long() const {
  std::string cause =
      "the record is longer than --max-record (" + std::to_string(options_.max_record) + " bytes)";
  return options_.format == Format::csv ? cause + ", or has a quote that is never closed" : cause;
}

}  // namespace escpipe::records
