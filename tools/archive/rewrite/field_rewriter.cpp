// Filters the WARC headers and the paths in JSON payloads that are chosen as fields.

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/wording.hpp"
#include "engine/records/json/json_filter.hpp"
#include "tools/archive/result_checks.hpp"
#include "tools/archive/rewrite/record_writer.hpp"
#include "tools/archive/rewrite/rewriter.hpp"

namespace escpipe::archive {
namespace {

using records::BadRecord;
using records::Editor;
using records::Fate;

/// A header's value is UTF-8 without controls, but for the tab (WARC 1.1, section 4).
constexpr Constraints header_constraints{
    .keep = (ByteSet::range(0x00, 0x1F) | ByteSet("\x7F")) - ByteSet("\t"),
    .output_must_be_utf8 = true,
    .whole_values = true};

std::vector<std::string> json_paths(const records::Options& options) {
  std::vector<std::string> paths;
  std::ranges::copy_if(options.fields, std::back_inserter(paths), is_json_path);
  return paths;
}

bool has_json(const Record& record) {
  return record.is("metadata") && record.length > 0 &&
         ContentType(record.headers).is("application/json");
}

bool is_bad(Fate fate) { return fate == Fate::kept || fate == Fate::skipped; }

class FieldRewriter final : public RecordRewriter {
 public:
  FieldRewriter(const records::Request& request, records::Ledger& ledger)
      : options_(request.options),
        ledger_(ledger),
        paths_(json_paths(options_)),
        header_editor_(request, header_constraints, locate_) {
    if (paths_.empty()) return;
    json_.emplace(paths_);
    json_editor_.emplace(request, records::json_constraints, locate_);
  }

  Rewritten rewrite(Record& record, parallel::Output& out) override {
    offset_ = record.offset;
    const Fate header_fate = edit_headers(record.headers);
    const bool reads_json = !is_bad(header_fate) && json_ && is_readable_json(record);
    const Fate json_fate = reads_json ? edit_json(record.block) : Fate::unchanged;
    const Fate fate = json_fate == Fate::unchanged ? header_fate : json_fate;

    if (header_editor_.lists()) {
      if (fate == Fate::skipped) return {fate};
      out.write(header_editor_.listing());
      if (reads_json) out.write(json_editor_->listing());
      return {fate};
    }
    if (fate != Fate::changed) return {fate};
    if (json_fate == Fate::changed && !has_known_digests(record)) {
      enter_unreadable(record, Unreadable::unknown_digest, ledger_);
      return {};
    }
    if (header_fate == Fate::changed) {
      headers_ = header_editor_.splicer().result();
      record.headers = HeaderBlock(headers_);
    }
    if (json_fate == Fate::changed) write_json(record, out);
    return {fate, json_fate == Fate::changed};
  }

  void collect() override {
    ledger_.add(header_editor_.take_ledger());
    if (!json_editor_) return;
    // The JSON filter numbers the paths among themselves.
    records::Ledger json = json_editor_->take_ledger();
    const std::vector<bool> paths_seen = json.fields_seen;
    for (std::size_t field = 0, path = 0; field < options_.fields.size(); ++field) {
      json.fields_seen[field] = is_json_path(options_.fields[field]) && paths_seen[path++];
    }
    ledger_.add(json);
  }

 private:
  Fate edit_headers(const HeaderBlock& headers) {
    return header_editor_.edit(headers.text(), [&] {
      for (const HeaderField& field : headers.fields()) {
        try {
          if (selects(field)) filter(field);
        } catch (const BadRecord& bad) {
          throw in_field(quote(field.name), bad);
        }
      }
    });
  }

  /// If so, its name counts as seen.
  bool selects(const HeaderField& field) {
    bool selected = false;
    for (std::size_t i = 0; i < options_.fields.size(); ++i) {
      if (field.is(options_.fields[i])) selected = header_editor_.ledger().fields_seen[i] = true;
    }
    return selected;
  }

  /// Each line of a folded value is filtered on its own.
  void filter(const HeaderField& field) {
    for (std::string_view rest = field.value; !rest.empty();) {
      const std::string_view line = trimmed_part(take_until(rest, '\n'));
      const auto result = filter_text(line, field.name, header_editor_);
      if (result && result->find_first_of("\r\n") != std::string_view::npos) {
        throw BadRecord({"the result has a line end", records::Problem::Kind::bad_value});
      }
      // A value that was not UTF-8 to begin with need not become so.
      if (result && records::is_utf8(line)) check_utf8(*result, header_editor_.traits());
      if (!rest.empty()) header_editor_.copy_part(" ");
    }
    header_editor_.end_value();
  }

  bool is_readable_json(const Record& record) {
    if (!has_json(record)) return false;
    const bool too_large = record.length > options_.max_record;
    if (!too_large && !record.headers.find("WARC-Segment-Number")) return true;
    enter_unreadable(record, too_large ? Unreadable::too_large : Unreadable::partial, ledger_);
    return false;
  }

  Fate edit_json(std::string_view document) {
    return json_editor_->edit(document, [&] { json_->filter(document, *json_editor_); });
  }

  void write_json(const Record& record, parallel::Output& out) {
    const std::string document = json_editor_->splicer().result();
    DigestCache digests({document});
    const auto replace = [&](const Digest& old) { return &digests.raw(old); };
    write_revised(record, Message(record), {document, replace}, out);
  }

  const records::Options& options_;
  records::Ledger& ledger_;
  /// Of the record that is being filtered.
  std::uint64_t offset_ = 0;
  Editor::Locate locate_ = [this](const char*) { return records::Place::byte(offset_); };
  std::vector<std::string> paths_;
  Editor header_editor_;
  std::string headers_;
  /// These two are there only if some field is a path.
  std::optional<records::JsonFilter> json_;
  std::optional<Editor> json_editor_;
};

}  // namespace

std::unique_ptr<RecordRewriter> make_field_rewriter(const records::Request& request,
                                                    records::Ledger& ledger) {
  return std::make_unique<FieldRewriter>(request, ledger);
}

bool field_rewriter_reads(const Record& record, const records::Options& options) {
  return std::ranges::any_of(options.fields, is_json_path) && has_json(record);
}

void check_fields(const records::Request& request) {
  for (const std::string& field : request.options.fields) {
    if (is_json_path(field)) continue;
    if (field.empty() || field.find_first_of(": \t\r\n") != std::string::npos) {
      throw UsageError(quote(field) + " is not the name of a WARC header, such as WARC-Target-URI");
    }
    if (ascii::equal_ignoring_case(field, "Content-Length")) {
      throw UsageError("Content-Length frames a WARC record and cannot be filtered");
    }
  }
  records::Ledger unused;
  const FieldRewriter checked(request, unused);
}

}  // namespace escpipe::archive
