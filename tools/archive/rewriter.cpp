#include "tools/archive/rewriter.hpp"

#include <algorithm>
#include <utility>

#include "engine/core/wording.hpp"
#include "tools/archive/digest.hpp"

namespace escpipe::warc {
namespace {

constexpr std::string_view block_digest = "WARC-Block-Digest";
constexpr std::string_view payload_digest = "WARC-Payload-Digest";

bool has_known_digests(const Record& record) {
  return std::ranges::all_of(record.head.fields(), [](const Field& field) {
    const bool is_digest = field.is(block_digest) || field.is(payload_digest);
    return !is_digest || field.value.empty() || Digest::parse(field.value);
  });
}

/// Calls `visit(field, digest)` for each digest of this name.
template <class Visit>
void for_each_digest(const Record& record, std::string_view name, Visit visit) {
  for (const Field& field : record.head.fields()) {
    if (!field.is(name)) continue;
    if (const std::optional<Digest> digest = Digest::parse(field.value)) visit(field, *digest);
  }
}

/// Writes `record` with a new block, and with its length and block digest among the `changes`.
void write_with_block(const Record& record, Splices& changes, std::string_view http_head,
                      std::string_view body, Sink& out) {
  record.head.set("Content-Length", std::to_string(http_head.size() + body.size()), changes);
  for_each_digest(record, block_digest, [&](const Field& field, const Digest& digest) {
    changes.replace(field.value, digest.spell(digest.compute({http_head, body})));
  });
  out.write(changes.result());
  out.write(http_head);
  out.write(body);
  out.write(record.trailer);
}

}  // namespace

void Ledger::add(Ledger& later) {
  report += later.report;
  replacements.merge(later.replacements);
  later = {};
}

bool needs_whole_block(const Record& record, const Settings& settings, const PayloadCodec& codec) {
  return settings.headers.empty() && record.length <= settings.max_record &&
         (record.is("revisit") || codec.has_text(record));
}

Rewriter::Rewriter(const Settings& settings, Ledger& total)
    : settings_(settings),
      pipeline_(settings.make_pipeline(settings.constraints())),
      codec_(settings.make_codec()),
      total_(total) {}

void Rewriter::process(const parallel::Block& block, parallel::Output& out) {
  if (block.continues) {
    if (!skipping_) out.write(block.bytes);
    return;
  }
  for (std::size_t done = 0; done < block.bytes.size();) {
    const Record record = read_record(block.bytes.substr(done), block.offset + done).value();
    rewrite(record, out);
    if (!block.open) out.end_member();
    done += record.size();
  }
  out.afterwards(
      [&total = total_, ledger = std::exchange(ledger_, {})]() mutable { total.add(ledger); });
}

void Rewriter::rewrite(const Record& record, parallel::Output& out) {
  Outcome outcome = Outcome::unchanged;
  if (!settings_.headers.empty()) {
    outcome = rewrite_headers(record, out);
  } else if (record.is("revisit")) {
    outcome = rewrite_revisit(record, out);
  } else if (codec_->has_text(record)) {
    outcome = rewrite_payload(record, out);
  }
  if (outcome == Outcome::unchanged) out.write(record.bytes());
  skipping_ = outcome == Outcome::skipped;
  ++ledger_.report.counts.records;
  if (outcome == Outcome::changed) ++ledger_.report.counts.changed;
}

Rewriter::Outcome Rewriter::rewrite_headers(const Record& record, Sink& out) {
  const std::vector<std::string>& names = settings_.headers;
  ledger_.report.headers_met.resize(names.size());
  Splices changes(record.head.text());
  for (const Field& field : record.head.fields()) {
    bool selected = false;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!field.is(names[i])) continue;
      ++ledger_.report.headers_met[i];
      selected = true;
    }
    if (!selected) continue;
    if (const auto fault = filter_header(field.value, changes)) {
      return reject(record, quote(field.name) + ": " + *fault);
    }
  }
  if (changes.empty()) return Outcome::unchanged;
  out.write(changes.result());
  out.write(record.bytes().substr(record.head.text().size()));
  return Outcome::changed;
}

/// Each line of a folded value is filtered on its own.
std::optional<std::string> Rewriter::filter_header(std::string_view value, Splices& changes) {
  while (!value.empty()) {
    const std::string_view line = value.substr(0, value.find('\n'));
    value.remove_prefix(std::min(value.size(), line.size() + 1));
    const std::string_view text = trimmed_part(line);
    if (auto fault = filter(text)) return fault;
    if (filtered_ == text) continue;
    if (filtered_.find_first_of("\r\n") != std::string::npos) return "the result has a line end";
    changes.replace(text, filtered_);
  }
  return std::nullopt;
}

Rewriter::Outcome Rewriter::rewrite_payload(const Record& record, Sink& out) {
  if (record.length > settings_.max_record) return pass_over(Unreadable::too_large);
  if (record.head.find("WARC-Segment-Number")) return pass_over(Unreadable::partial);
  const auto read = codec_->read(record, settings_.max_record);
  if (const auto* cause = std::get_if<Unreadable>(&read)) return pass_over(*cause);

  const std::string_view text = std::get<std::string_view>(read);
  if (const auto fault = filter(text)) return reject(record, "payload: " + *fault);
  if (filtered_ == text) return Outcome::unchanged;
  if (!pipeline_.traits().preserves_utf8 && !codec_->is_utf8(filtered_)) {
    return reject(record, "payload: the result is not UTF-8");
  }
  if (!has_known_digests(record)) return pass_over(Unreadable::unknown_digest);
  write_payload(record, out);
  return Outcome::changed;
}

void Rewriter::write_payload(const Record& record, Sink& out) {
  const PayloadFacts facts = codec_->make_payload(filtered_);
  Splices changes(record.head.text());
  for_each_digest(record, payload_digest, [&](const Field& field, const Digest& digest) {
    const std::string raw = digest.compute({filtered_});
    changes.replace(field.value, digest.spell(raw));
    ledger_.replacements.emplace(digest.identity(), Replacement{raw, facts});
  });
  const std::string http_head = codec_->describe(record, facts, changes);
  write_with_block(record, changes, http_head, filtered_, out);
}

Rewriter::Outcome Rewriter::rewrite_revisit(const Record& record, parallel::Output& out) {
  if (record.length > settings_.max_record) return Outcome::unchanged;
  out.wait_for_turn();
  total_.add(ledger_);

  Splices changes(record.head.text());
  const Replacement* replacement = nullptr;
  for_each_digest(record, payload_digest, [&](const Field& field, const Digest& digest) {
    const auto found = total_.replacements.find(digest.identity());
    if (found == total_.replacements.end()) return;
    replacement = &found->second;
    changes.replace(field.value, digest.spell(replacement->raw_digest));
  });
  if (!replacement) return Outcome::unchanged;
  if (!has_known_digests(record)) return pass_over(Unreadable::unknown_digest);

  const std::string http_head = codec_->describe(record, replacement->facts, changes);
  const std::size_t replaced = http_head.empty() ? 0 : Head(record.block).text().size();
  write_with_block(record, changes, http_head, record.block.substr(replaced), out);
  return Outcome::changed;
}

std::optional<std::string> Rewriter::filter(std::string_view text) {
  filtered_.clear();
  const bool accepted = pipeline_.append_to(filtered_, text);
  ledger_.report.stages.add(pipeline_);
  if (accepted) return std::nullopt;
  return pipeline_.describe(pipeline_.error());
}

Rewriter::Outcome Rewriter::reject(const Record& record, std::string_view cause) {
  if (settings_.on_error == records::OnError::fail) throw RecordError(record.offset, cause);
  std::string& first_fault = ledger_.report.first_fault;
  if (first_fault.empty()) first_fault = RecordError(record.offset, cause).what();
  const bool keep = settings_.on_error == records::OnError::keep;
  ++(keep ? ledger_.report.counts.kept : ledger_.report.counts.skipped);
  return keep ? Outcome::unchanged : Outcome::skipped;
}

Rewriter::Outcome Rewriter::pass_over(Unreadable cause) {
  ++ledger_.report.unreadable[static_cast<std::size_t>(cause)];
  return Outcome::unchanged;
}

}  // namespace escpipe::warc
