#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/parallel/blocks.hpp"
#include "engine/parallel/stage_totals.hpp"
#include "engine/records/record_filter.hpp"
#include "engine/simd/byte_finder.hpp"

namespace escpipe::records {

struct Fault {
  /// How many lines of the block come before the record.
  std::uint64_t lines_before = 0;
  std::string cause;
};

/// What one block adds to the report.
struct BlockSummary {
  Counts counts;
  std::uint64_t line_feeds = 0;
  /// Under `OnError::fail`, the output stops before it.
  std::optional<Fault> first_fault;
  std::vector<bool> fields_seen;
  parallel::StageTotals stages;
};

/// Filters the blocks that one thread is given, and applies the error policy.
class BlockFilter {
 public:
  /// `request` and `head` must outlive it.
  BlockFilter(const Request& request, const Head& head);

  BlockSummary filter(const parallel::Block& block, Sink& out);

 private:
  void filter_records(std::string_view rest, Sink& out);
  void skip_plain_lines(std::string_view& rest);
  std::optional<std::string> try_record(std::string_view record);
  void count_fault(std::string cause);
  std::string too_long() const;

  const Options& options_;
  Framer framer_;
  std::unique_ptr<RecordFilter> record_filter_;
  Workspace workspace_;
  /// The bytes without which a line is sure to be valid and to stay as it is.
  simd::ByteFinder notable_;
  bool all_fields_seen_ = false;
  BlockSummary summary_;
};

}  // namespace escpipe::records
