#include "tools/archive/extract/extract.hpp"

#include <fmt/format.h>

#include <utility>

#include "engine/io/members/decompressed_source.hpp"
#include "engine/io/sources.hpp"
#include "tools/archive/extract/page_writer.hpp"
#include "tools/archive/framing/cutter.hpp"
#include "tools/archive/framing/file_kind.hpp"
#include "tools/archive/framing/wacz.hpp"
#include "tools/archive/rewrite/archive.hpp"

namespace escpipe::archive {
namespace {

/// Null for a plain page. An empty stream is an archive without records, and no page.
const Syntax* syntax_of(io::PeekingSource& source, std::string_view path) {
  constexpr std::size_t enough = 32;
  // These wait for as many bytes as it takes to tell.
  if (source.starts_with("filedesc://")) return &arc_syntax;
  if (source.starts_with(io::Magic{"WARC/0", "WARC/9"})) return &warc_syntax;
  const std::string_view first_bytes = source.at_hand(enough);
  if (archive_kind(first_bytes) == "ARC") return &arc_syntax;
  if (archive_kind(first_bytes) == "WARC") return &warc_syntax;
  const FileKind kind = kind_by_name(path);
  return first_bytes.empty() && kind.suffix.empty() ? &warc_syntax : kind.syntax;
}

}  // namespace

/// One input, as pieces of records. A plain page is one record, of which as much is held as may be
/// read.
class Extraction::Input {
 public:
  Input(const Extraction& extraction, Source& source, const PlainPage& page)
      : extraction_(extraction),
        options_(extraction.request_.options()),
        page_(page),
        log_(io::log_members_of(source, options_.on_error != records::OnError::fail)),
        source_(source),
        syntax_(syntax_of(source_, page.path)) {
    if (!syntax_) return;
    is_empty_archive_ =
        kind_by_name(page.path).syntax && !log_->from_members() && source_.at_hand(1).empty();
    // A record that is held can be gone past if it proves broken.
    const auto must_hold = [this](const Record& record) {
      return log_->goes_on() || extraction_.request_.may_give_page(record);
    };
    cutter_.emplace(*syntax_, *log_, ArchiveCutter::Options{options_.max_record, must_hold});
  }

  Source& source() { return source_; }

  parallel::Cut cut(const parallel::Pending& pending) {
    return cutter_ ? cutter_->cut(pending) : cut_plain_page(pending);
  }

  std::unique_ptr<PageWriter> make_writer() const {
    return std::make_unique<PageWriter>(extraction_.request_);
  }

  /// Empty unless the piece is a page that is written.
  std::string_view line_for(const Piece& piece, const parallel::Block& block, PageWriter& writer,
                            const PayloadReader::BeforeGrowing& before_growing) const {
    if (piece.kind == Piece::Kind::fatal) throw *piece.fault;
    if (piece.fault) {
      for (std::uint64_t i = 0; i < piece.bad_records; ++i) writer.pass_damage(*piece.fault);
    }
    if (piece.kind != Piece::Kind::record) return {};
    const std::string_view bytes = piece.bytes_in(block);
    if (!syntax_) return writer.line_for(page_, bytes, before_growing);
    const PageOrigin origin =
        piece.stored ? PageOrigin{page_.file, piece.stored->offset, piece.stored->length}
                     : PageOrigin{page_.file};
    return writer.line_for(syntax_->read(bytes, piece.offset).value(), origin, before_growing);
  }

  void finish(records::Ledger& ledger) const {
    if (!cutter_) return;
    cutter_->refuse_other_file(ledger);
    ledger.ends_early = is_empty_archive_ || cutter_->ends_early();
    if (!is_empty_archive_) return;
    const std::unique_ptr<PageWriter> writer = make_writer();
    writer->pass_damage({records::Place::byte(0), {"the archive is truncated: it has no bytes"}});
    ledger.add(writer->take_ledger());
  }

 private:
  parallel::Cut cut_plain_page(const parallel::Pending& pending) {
    if (!log_->gaps.empty()) {
      throw IoError(IoError::Kind::damaged_data, log_->gaps.front().cause);
    }
    const std::size_t size = pending.bytes.size();
    if (pending.offset == 0 && !pending.last && size <= options_.max_record) return {};
    const Piece::Kind kind = pending.offset == 0 ? Piece::Kind::record : Piece::Kind::more;
    return {.size = size, .note = std::vector<Piece>{{kind, pending.offset, size}}};
  }

  const Extraction& extraction_;
  const ExtractOptions& options_;
  PlainPage page_;
  std::shared_ptr<io::MemberLog> log_;
  io::PeekingSource source_;
  /// Null for a plain page, which has no cutter either.
  const Syntax* syntax_;
  std::optional<ArchiveCutter> cutter_;
  /// A file of no bytes under an archive's name, as a download leaves that failed at once.
  bool is_empty_archive_ = false;
};

Extraction::Extraction(const ExtractOptions& options, const Catalogue& catalogue)
    : request_(options, catalogue) {}

records::Outcome Extraction::run(Source& source, Sink& sink, parallel::Plan plan,
                                 const PlainPage& page) const {
  return close_page_ledger(extract(source, sink, plan, page));
}

records::Outcome Extraction::run_wacz(const io::RandomAccess& wacz, Sink& sink, parallel::Plan plan,
                                      const std::string& file) const {
  records::Ledger total = opening_page_ledger();
  for_each_archive_in_wacz(wacz, [&](const std::string& name, Source& archive) {
    records::Ledger own =
        extract(archive, sink, plan, {.path = name, .file = fmt::format("{}#{}", file, name)});
    if (own.first_fault) own.first_fault = in_wacz_member(*own.first_fault, name);
    for (records::Problem& warning : own.warnings) warning = in_wacz_member(warning, name);
    total.add(own);
  });
  return close_page_ledger(std::move(total));
}

/// Leaves `plan` fit to go on with the same output.
records::Ledger Extraction::extract(Source& source, Sink& sink, parallel::Plan& plan,
                                    const PlainPage& page) const {
  class PageWorker final : public parallel::Worker {
   public:
    PageWorker(const Input& input, records::Ledger& total)
        : input_(input), total_(total), writer_(input.make_writer()) {}

    void process(const parallel::Block& block, parallel::Output& out) override {
      for (const Piece& piece : pieces_of(block)) {
        out.write(input_.line_for(piece, block, *writer_, [&] { out.wait_for_memory(); }));
      }
      out.afterwards([&total = total_, own = writer_->take_ledger()] { total.add(own); });
    }

   private:
    const Input& input_;
    records::Ledger& total_;
    std::unique_ptr<PageWriter> writer_;
  };

  Input input(*this, source, page);
  records::Ledger total = opening_page_ledger();
  plan.earlier_output = parallel::run_blocks(
      input.source(), sink, plan,
      [&](const parallel::Pending& pending) { return input.cut(pending); },
      [&] { return std::make_unique<PageWorker>(input, total); });
  input.finish(total);
  return total;
}

bool is_archive_or_page(std::string_view path) { return !kind_by_name(path).suffix.empty(); }

std::string_view without_archive_suffix(std::string_view path) {
  return path.substr(0, path.size() - kind_by_suffix(path).suffix.size());
}

}  // namespace escpipe::archive
