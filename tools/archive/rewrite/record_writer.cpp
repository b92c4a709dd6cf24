#include "tools/archive/rewrite/record_writer.hpp"

#include <algorithm>

#include "engine/records/splicer.hpp"
#include "tools/archive/http/codings.hpp"

namespace escpipe::archive {
namespace {

using records::Splicer;

std::string revised_http_headers(const Message& message, const Revision& revision) {
  if (!message.http) return {};
  if (!revision.facts) return std::string(message.http->text());
  const std::string length = std::to_string(revision.facts->size);
  Splicer splicer(message.http->text());
  for (const HeaderField& field : message.http->fields()) {
    if (std::ranges::any_of(coding_headers, [&](auto name) { return field.is(name); })) {
      splicer.replace(field.lines, "");
    } else if (field.is("Content-Length")) {
      splicer.replace(field.value, length);
    } else if (field.is("Content-Type")) {
      message.type.relabel(field, !revision.facts->declares_charset, splicer);
    }
  }
  if (!message.forbids_body()) message.http->add_if_missing("Content-Length", length, splicer);
  return splicer.result();
}

template <class RawDigest>
void revise_digest(const HeaderField& field, const RawDigest& raw_digest, Splicer& splicer) {
  const std::optional<Digest> old = Digest::parse(field.value);
  if (!old) return;
  if (const std::string* raw = raw_digest(*old)) splicer.replace(field.value, old->spell(*raw));
}

}  // namespace

bool has_known_digests(const Record& record) {
  return std::ranges::all_of(record.headers.fields(), [](const HeaderField& field) {
    const bool is_digest = field.is(block_digest_header) || field.is(payload_digest_header);
    return !is_digest || field.value.empty() || Digest::parse(field.value);
  });
}

void write_revised(const Record& record, const Message& message, const Revision& revision,
                   parallel::Output& out) {
  const std::string http = std::string(message.interim) + revised_http_headers(message, revision);
  const std::size_t length = http.size() + revision.body.size();
  const bool types_bare_text =
      revision.facts && !message.http && message.served_as() != ServedAs::unknown;

  DigestCache block_digests({http, revision.body});
  Splicer splicer(record.headers.text());
  for (const HeaderField& field : record.headers.fields()) {
    if (field.is("Content-Length")) {
      splicer.replace(field.value, std::to_string(length));
    } else if (field.is(block_digest_header)) {
      revise_digest(field, [&](const Digest& old) { return &block_digests.raw(old); }, splicer);
    } else if (field.is(payload_digest_header)) {
      revise_digest(field, revision.payload_digest, splicer);
    } else if (field.is("Content-Type") && types_bare_text) {
      message.type.relabel(field, !revision.facts->declares_charset, splicer);
    }
  }
  if (revision.is_short) record.headers.add_if_missing("WARC-Truncated", "unspecified", splicer);

  out.begin_member(splicer.size() + length + record.trailer.size());
  splicer.write_to(out);
  out.write(http);
  out.write(revision.body);
  out.write(record.trailer);
}

}  // namespace escpipe::archive
