// Filters text payloads, and has revisit records follow them.

#include <fmt/format.h>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "engine/parallel/blocks.hpp"
#include "tools/archive/http/payload.hpp"
#include "tools/archive/result_checks.hpp"
#include "tools/archive/rewrite/record_writer.hpp"
#include "tools/archive/rewrite/rewriter.hpp"

namespace escpipe::archive {
namespace {

using records::Editor;
using records::Fate;
using records::View;

bool has_text(const Record& record, const Message& message) {
  if (!record.is("response") && !record.is("resource") && !record.is("conversion")) return false;
  if (message.http && !message.http->is_whole()) return message.has_long_headers;
  // The headers of an answer to HEAD, as those of a 304, describe a body that is not there.
  if (message.http && (message.body.empty() || message.forbids_body())) return false;
  return message.served_as() != ServedAs::unknown;
}

/// Whether any reader would take the payload for the UTF-8 that it is.
bool is_plainly_utf8(const Payload& payload, const Message& message, const PayloadFacts& facts) {
  if (payload.text != payload.bytes) return false;
  if (const auto label = message.type.label()) {
    return charset::find_charset(*label) == &charset::utf8();
  }
  return facts.declares_charset || is_ascii(payload.text);
}

class PayloadRewriter final : public RecordRewriter {
 public:
  PayloadRewriter(const records::Request& request, RewriteTotals& own, RewriteTotals& total)
      : request_(request),
        own_(own),
        total_(total),
        payloads_(request.options.max_record, own.ledger, PayloadReader::CutShort::refuse) {}

  Rewritten rewrite(Record& record, parallel::Output& out) override {
    const Message message(record);
    if (record.is("revisit")) return rewrite_revisit(record, message, out);
    if (!has_text(record, message)) return {};
    const auto read = payloads_.read(record, message, [&] { out.wait_for_memory(); });
    if (const auto* const cause = std::get_if<Unreadable>(&read)) return pass_over(record, *cause);
    return rewrite_text(record, message, std::get<Payload>(read), out);
  }

  void collect() override {
    for (auto& [served_as, editor] : editors_) own_.ledger.add(editor.take_ledger());
  }

 private:
  View view() const { return request_.options.view; }

  Editor& editor_for(ServedAs served_as) {
    const auto locate = [this](const char*) { return records::Place::byte(offset_); };
    return editors_.try_emplace(served_as, request_, payload_constraints(served_as), locate)
        .first->second;
  }

  Fate filter(const Payload& payload, Editor& editor) {
    return editor.edit(payload.text, [&] {
      try {
        check_strictly(payload, request_.make_pipeline);
        const auto result = filter_text(without_bom(payload.text), "payload", editor);
        if (result) check_utf8(*result, editor.traits());
        editor.end_value();
      } catch (const records::BadRecord& bad) {
        throw in_field("payload", bad);
      }
    });
  }

  Rewritten rewrite_text(const Record& record, const Message& message, const Payload& payload,
                         parallel::Output& out) {
    offset_ = record.offset;
    Editor& editor = editor_for(payload.served_as);
    const Fate fate = filter(payload, editor);
    if (view() == View::values) out.write(editor.listing());
    if (view() == View::values || fate == Fate::kept || fate == Fate::skipped) return {fate};

    const bool must_convert = editor.pipeline().traits().converts_documents;
    if (fate == Fate::unchanged && !must_convert) return {};
    result_.assign(editor.splicer().spliced()).append(editor.splicer().rest());
    if (result_.size() > parallel::large_block) editor.splicer() = records::Splicer();
    const bool declares_charset = payloads_.relabel(result_, payload.served_as);
    const PayloadFacts facts{result_.size(), declares_charset};
    if (must_convert ? fate == Fate::unchanged && is_plainly_utf8(payload, message, facts)
                     : only_labels_changed(payload, editor.pipeline())) {
      return {};
    }
    if (!has_known_digests(record)) return pass_over(record, Unreadable::unknown_digest);

    if (view() == View::changes) {
      fate == Fate::changed ? out.write(editor.listing()) : list_conversion(record, payload, out);
    } else {
      write_result(record, message, facts, payload.is_short, out);
    }
    return {Fate::changed, true};
  }

  /// Page filters relabel whatever they read. That alone is no reason to rewrite a record.
  bool only_labels_changed(const Payload& payload, const Pipeline& pipeline) {
    if (pipeline.escapes() > 0) return false;
    std::string relabelled(payload.text);
    payloads_.relabel(relabelled, payload.served_as);
    return relabelled == result_;
  }

  void list_conversion(const Record& record, const Payload& payload, Sink& out) const {
    const std::string& input = request_.input_name;
    const std::string heading = fmt::format("{}{}{}: charset", input, input.empty() ? "" : ": ",
                                            describe(records::Place::byte(record.offset)));
    const std::string_view old = payload.charset->name;
    io::Buffer listing;
    records::append_change(heading, old, {old, 0, "UTF-8, declared", true}, request_.options.colour,
                           listing);
    out.write(listing.view());
  }

  void write_result(const Record& record, const Message& message, const PayloadFacts& facts,
                    bool is_short, parallel::Output& out) {
    DigestCache digests({result_});
    std::set<std::string> algorithms_met;
    const auto replace = [&](const Digest& old) {
      const std::string& raw = digests.raw(old);
      if (algorithms_met.emplace(old.algorithm()).second) {
        own_.replacements.add(old, {Clues::of(record, message), raw, facts});
      }
      return &raw;
    };
    write_revised(record, message, {result_, replace, facts, is_short}, out);
  }

  Rewritten rewrite_revisit(const Record& record, const Message& message, parallel::Output& out) {
    if (view() != View::records || record.length > request_.options.max_record) return {};
    out.wait_for_turn();
    total_.replacements.add(std::exchange(own_.replacements, {}));

    const Clues wanted = Clues::of_original(record, message);
    const auto replacement_of = [&](const Digest& old) {
      return total_.replacements.find(old, wanted);
    };
    const Replacement* replacement = nullptr;
    for (const HeaderField& field : record.headers.fields()) {
      if (replacement || !field.is(payload_digest_header)) continue;
      if (const auto old = Digest::parse(field.value)) replacement = replacement_of(*old);
    }
    if (!replacement) return {};
    if (!has_known_digests(record)) return pass_over(record, Unreadable::unknown_digest);

    const auto replace = [&](const Digest& old) {
      const Replacement* const found = replacement_of(old);
      return found ? &found->raw_digest : nullptr;
    };
    write_revised(record, message, {message.body, replace, replacement->facts}, out);
    return {Fate::changed, true};
  }

  Rewritten pass_over(const Record& record, Unreadable cause) {
    enter_unreadable(record, cause, own_.ledger);
    return {};
  }

  const records::Request& request_;
  RewriteTotals& own_;
  RewriteTotals& total_;
  PayloadReader payloads_;
  std::map<ServedAs, Editor> editors_;
  /// Of the record that is being filtered.
  std::uint64_t offset_ = 0;
  std::string result_;
};

}  // namespace

std::unique_ptr<RecordRewriter> make_payload_rewriter(const records::Request& request,
                                                      RewriteTotals& own, RewriteTotals& total) {
  return std::make_unique<PayloadRewriter>(request, own, total);
}

bool payload_rewriter_reads(const Record& record) {
  const Message message(record);
  return record.is("revisit") || (has_text(record, message) && !message.has_long_headers);
}

}  // namespace escpipe::archive
