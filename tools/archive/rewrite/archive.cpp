#include "tools/archive/rewrite/archive.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "engine/core/wording.hpp"
#include "engine/io/members/decompressed_source.hpp"
#include "tools/archive/framing/cutter.hpp"
#include "tools/archive/http/payload.hpp"
#include "tools/archive/http/unreadable.hpp"
#include "tools/archive/rewrite/copier.hpp"
#include "tools/archive/rewrite/rewriter.hpp"

namespace escpipe::archive {
namespace {

using records::Fate;
using records::OnError;
using records::Outcome;
using records::Problem;
using records::Request;

/// Gives the records of its blocks to a `RecordRewriter`, and copies what that does not write.
class ArchiveWorker final : public parallel::Worker {
 public:
  /// `total` is shared by all threads, which take turns at it.
  ArchiveWorker(const Request& request, io::Compression compression, RewriteTotals& total)
      : options_(request.options),
        total_(total),
        rewriter_(options_.fields.empty() ? make_payload_rewriter(request, own_, total)
                                          : make_field_rewriter(request, own_.ledger)),
        copier_(compression) {}

  void process(const parallel::Block& block, parallel::Output& out) override {
    for (const Piece& piece : pieces_of(block)) {
      const std::string_view bytes = piece.bytes_in(block);
      switch (piece.kind) {
        case Piece::Kind::record: take_record(piece, bytes, out); break;
        case Piece::Kind::damage: take_damage(piece, bytes, out); break;
        case Piece::Kind::lost_members: take_lost_members(piece); break;
        case Piece::Kind::fatal: throw *piece.fault;
        case Piece::Kind::more: copier_.add_more(bytes, out); break;
        case Piece::Kind::trailer: copier_.add_trailer(bytes, out); break;
      }
    }
    rewriter_->collect();
    out.afterwards([&total = total_, own = std::exchange(own_, {})]() mutable {
      total.ledger.add(own.ledger);
      total.replacements.add(std::move(own.replacements));
    });
  }

 private:
  bool writes_records() const { return options_.view == records::View::records; }

  void take_record(const Piece& piece, std::string_view bytes, parallel::Output& out) {
    Record record = warc_syntax.read(bytes, piece.offset).value();
    const auto [fate, is_written] = rewriter_->rewrite(record, out);
    ++own_.ledger.counts.records;
    if (fate == Fate::changed) ++own_.ledger.counts.changed;
    // At once, so that the first fault is the earliest, whoever met it.
    if (fate == Fate::kept || fate == Fate::skipped) rewriter_->collect();
    copier_.stop();
    if (writes_records() && !is_written && fate != Fate::skipped) {
      copier_.start_record(record, piece, out);
    }
  }

  void take_damage(const Piece& piece, std::string_view bytes, parallel::Output& out) {
    ++own_.ledger.counts.records;
    copier_.stop();
    if (own_.ledger.reject(*piece.fault, options_.on_error) && writes_records()) {
      copier_.start_damage(bytes, out);
    }
  }

  /// There is nothing of them to keep.
  void take_lost_members(const Piece& piece) {
    const bool fails = options_.on_error == OnError::fail;
    own_.ledger.counts.records += piece.bad_records;
    for (std::uint64_t i = 0; i < piece.bad_records; ++i) {
      own_.ledger.reject(*piece.fault, fails ? OnError::fail : OnError::skip);
    }
  }

  const records::Options& options_;
  RewriteTotals& total_;
  RewriteTotals own_;
  std::unique_ptr<RecordRewriter> rewriter_;
  Copier copier_;
};

void check_request(const Request& request) {
  Digest::load_algorithms();
  if (!request.options.fields.empty()) return check_fields(request);
  request.make_pipeline(payload_constraints(ServedAs::html));
}

/// Whatever the error policy, since none of its records would be read.
void refuse_arc(std::string_view first_bytes) {
  if (archive_kind(first_bytes) != "ARC") return;
  throw records::RecordError(
      records::Place::byte(0),
      {"this is ARC, not WARC: extract its pages with 'escpipe extract', or convert it to WARC "
       "with 'warcio recompress'"});
}

/// Every record is changed, copied, unreadable, kept or skipped.
Outcome close(records::Ledger ledger, const records::Options& options) {
  Outcome outcome = std::move(ledger).close(options);
  const records::Counts& counts = outcome.report.counts;
  const std::uint64_t unreadable = sum_up_unreadable("copied", outcome);
  outcome.tallies.insert(
      std::ranges::find(outcome.tallies, "bad", &records::Tally::name),
      {"records", "copied",
       counts.records - counts.changed - unreadable - counts.kept - counts.skipped});

  auto missing = outcome.report.missing_fields.begin();
  for (Problem& warning : outcome.warnings) {
    if (warning.kind != Problem::Kind::missing_field) continue;
    const std::string& field = *missing++;
    if (!is_json_path(field)) warning.text = "no record has the header " + quote(field);
  }
  if (counts.records == 0) outcome.warnings.clear();
  return outcome;
}

Outcome rewrite(const Request& request, Source& source, Sink& sink, const parallel::Plan& given) {
  const records::Options& options = request.options;
  parallel::Plan plan = given;
  if (options.view == records::View::records) plan.members = parallel::Members::marked;

  const auto log = io::log_members_of(source, options.on_error != OnError::fail);
  const auto must_hold = [&](const Record& record) {
    return options.fields.empty() ? payload_rewriter_reads(record)
                                  : field_rewriter_reads(record, options);
  };
  ArchiveCutter cutter(warc_syntax, *log,
                       {options.max_record, must_hold, options.on_error == OnError::keep});
  const auto cut = [&](const parallel::Pending& pending) {
    if (pending.offset == 0) refuse_arc(pending.bytes);
    return cutter.cut(pending);
  };
  RewriteTotals total{.ledger = opening_ledger()};
  parallel::run_blocks(source, sink, plan, cut, [&] {
    return std::make_unique<ArchiveWorker>(request, plan.compression, total);
  });
  cutter.refuse_other_file(total.ledger);
  total.ledger.ends_early = cutter.ends_early();
  return close(std::move(total.ledger), options);
}

}  // namespace

const records::FormatType warc_format{
    .name = "warc",
    .help = "text payloads; or a WARC header by name, or a path such as .Links[].url in WAT",
    .is_binary = true,
    .check = check_request,
    .run = rewrite};

std::string_view archive_kind(std::string_view first_bytes) {
  // After a byte order mark or empty lines it is still an archive, though a damaged one.
  if (first_bytes.starts_with("\uFEFF")) first_bytes.remove_prefix(3);
  first_bytes.remove_prefix(leading_line_ends(first_bytes).size());
  if (first_bytes.starts_with("filedesc://")) return "ARC";
  const bool has_version = first_bytes.size() > 5 && ascii::is_digit(first_bytes[5]);
  return first_bytes.starts_with("WARC/") && has_version ? "WARC" : "";
}

}  // namespace escpipe::archive
