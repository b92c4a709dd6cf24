// What is done to one record of an archive: to its text payload, or else to the chosen fields.
#pragma once

#include <memory>
#include <string_view>

#include "engine/parallel/output.hpp"
#include "engine/records/editor.hpp"
#include "engine/records/format.hpp"
#include "tools/archive/framing/record.hpp"
#include "tools/archive/rewrite/revisits.hpp"

namespace escpipe::archive {

/// What has become of some records.
struct RewriteTotals {
  records::Ledger ledger;
  Replacements replacements;
};

struct Rewritten {
  records::Fate fate = records::Fate::unchanged;
  /// If not, and unless it is skipped or only listed, the record is still to be copied.
  bool is_written = false;
};

/// One thread at a time may use it.
class RecordRewriter {
 public:
  virtual ~RecordRewriter() = default;

  /// Writes a record whose block changes, or its listing. One whose headers alone change is given
  /// the new ones, which last until the next call.
  virtual Rewritten rewrite(Record& record, parallel::Output& out) = 0;

  /// Moves what its editors have counted into the ledger.
  virtual void collect() = 0;
};

/// `own` is for the records of the current block, and `total` has those of the blocks that are
/// written.
std::unique_ptr<RecordRewriter> make_payload_rewriter(const records::Request& request,
                                                      RewriteTotals& own, RewriteTotals& total);
/// Whether it needs all of a record, of which the start is at hand.
bool payload_rewriter_reads(const Record& record);

std::unique_ptr<RecordRewriter> make_field_rewriter(const records::Request& request,
                                                    records::Ledger& ledger);
bool field_rewriter_reads(const Record& record, const records::Options& options);
/// Throws `UsageError`.
void check_fields(const records::Request& request);

/// Any other field is the name of a header.
inline bool is_json_path(std::string_view field) { return field.starts_with('.'); }

}  // namespace escpipe::archive
