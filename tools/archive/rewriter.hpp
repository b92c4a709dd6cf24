#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include <escpipe/pipeline.hpp>

#include "engine/parallel/blocks.hpp"
#include "tools/archive/archive.hpp"
#include "tools/archive/record.hpp"

namespace escpipe::warc {

/// What revisit records must say of a payload that was changed.
struct Replacement {
  std::string raw_digest;
  PayloadFacts facts;
};

/// What has become of some records.
struct Ledger {
  Report report;
  /// By the `Digest::identity` of the old payload.
  std::unordered_map<std::string, Replacement> replacements;

  /// Takes over from the ledger of the records that come next.
  void add(Ledger& later);
};

/// Whether a record, of which the start is at hand, can be filtered only when it is whole.
bool needs_whole_block(const Record& record, const Settings& settings, const PayloadCodec& codec);

/// Filters the records in the blocks that a `Cutter` makes.
class Rewriter final : public parallel::Worker {
 public:
  /// `total` is shared by all threads, which take turns at it.
  Rewriter(const Settings& settings, Ledger& total);

  void process(const parallel::Block& block, parallel::Output& out) override;

 private:
  /// Only a `changed` record has been written.
  enum class Outcome { unchanged, changed, skipped };

  void rewrite(const Record& record, parallel::Output& out);
  Outcome rewrite_headers(const Record& record, Sink& out);
  Outcome rewrite_payload(const Record& record, Sink& out);
  Outcome rewrite_revisit(const Record& record, parallel::Output& out);
  void write_payload(const Record& record, Sink& out);

  /// Into `filtered_`. Returns why the text is rejected, if it is.
  std::optional<std::string> filter(std::string_view text);
  std::optional<std::string> filter_header(std::string_view value, Splices& changes);
  Outcome reject(const Record& record, std::string_view cause);
  Outcome pass_over(Unreadable cause);

  const Settings& settings_;
  Pipeline pipeline_;
  std::unique_ptr<PayloadCodec> codec_;
  Ledger& total_;
  Ledger ledger_;
  std::string filtered_;
  /// The record that goes on in the next block is left out.
  bool skipping_ = false;
};

}  // namespace escpipe::warc
