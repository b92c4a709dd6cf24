#include "tools/archive/text_codec.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <escpipe/escpipe.hpp>

#include "filters/charset/charset.hpp"
#include "filters/charset/utf8.hpp"
#include "tools/archive/codings.hpp"
#include "tools/archive/content_type.hpp"
#include "tools/archive/page_charset.hpp"

namespace escpipe::payload {
namespace {

using charset::Charset;
using warc::Head;
using warc::Record;
using warc::Splices;
using warc::Unreadable;

constexpr std::string_view utf8_bom = "\xEF\xBB\xBF";

/// Browsers need look no further into a page for its charset.
constexpr std::ptrdiff_t prescan_size = 1024;

/// A record's block, as an HTTP response or as a bare payload.
struct Message {
  explicit Message(const Record& record) : body(record.block) {
    content_type = record.head.find("Content-Type").value_or("");
    const bool may_be_http = record.is("response") || record.is("revisit") ||
                             media_type(content_type) == "application/http";
    if (!may_be_http || !ascii::equal_ignoring_case(body.substr(0, 5), "HTTP/")) return;
    http.emplace(body);
    content_type = http->find("Content-Type").value_or("");
    body.remove_prefix(http->text().size());
  }

  bool is_page() const {
    const std::string type = media_type(content_type);
    return type == "text/html" || type == "application/xhtml+xml";
  }
  bool is_text() const { return is_page() || media_type(content_type) == "text/plain"; }

  /// The positions that a 206 response states could not be made true.
  bool is_range() const {
    const std::string_view text = http->text();
    return ascii::trim(text.substr(std::min(text.find(' '), text.size()))).starts_with("206");
  }

  std::optional<Head> http;
  std::string_view content_type;
  std::string_view body;
};

/// Takes a byte order mark off `body`.
const Charset* take_bom(std::string_view& body) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> marks{
      {{utf8_bom, "utf-8"}, {"\xFF\xFE", "utf-16le"}, {"\xFE\xFF", "utf-16be"}}};
  for (const auto& [mark, label] : marks) {
    if (!body.starts_with(mark)) continue;
    body.remove_prefix(mark.size());
    return charset::find_charset(label);
  }
  return nullptr;
}

/// Null if no declaration names a known charset. As in a browser, a later meta element can make up
/// for an earlier one.
const Charset* charset_of_page(std::string_view page) {
  auto [labels, xml] = find_page_charsets(page);
  if (xml) labels.push_back(*xml);
  for (const std::string_view label : labels) {
    const Charset* const charset = charset::find_charset(label);
    if (!charset) continue;
    // https://html.spec.whatwg.org/#prescan-a-byte-stream-to-determine-its-encoding
    if (charset->kind == Charset::Kind::user_defined) return charset::find_charset("windows-1252");
    return charset->is_utf16() ? &charset::utf8() : charset;
  }
  return labels.empty() ? &charset::utf8() : nullptr;
}

const Charset* declared_charset(const Message& message) {
  if (const auto label = charset_label(message.content_type)) return charset::find_charset(*label);
  return message.is_page() ? charset_of_page(message.body) : &charset::utf8();
}

void relabel(std::string_view label, Splices& changes) {
  if (charset::find_charset(label) != &charset::utf8()) changes.replace(label, "utf-8");
}

/// Returns whether a browser would see a declaration.
bool relabel_page(std::string& page) {
  const PageCharsets charsets = find_page_charsets(page);
  Splices changes(page);
  if (charsets.xml) relabel(*charsets.xml, changes);
  for (const std::string_view label : charsets.meta) relabel(label, changes);
  const bool seen = !charsets.meta.empty() && charsets.meta[0].data() - page.data() < prescan_size;
  if (!changes.empty()) page = changes.result();
  return seen;
}

void relabel_content_types(const Head& head, const warc::PayloadFacts& facts, Splices& changes) {
  bool declared = facts.declares_charset;
  for (const warc::Field& field : head.fields()) {
    if (!field.is("Content-Type") || field.value.empty()) continue;
    std::string_view rest = field.value;
    while (const auto label = charset_label(rest)) {
      relabel(*label, changes);
      rest = {label->end(), rest.end()};
      declared = true;
    }
    if (!std::exchange(declared, true)) {
      changes.replace(rest.substr(rest.size()),
                      rest.ends_with(';') ? " charset=utf-8" : "; charset=utf-8");
    }
  }
}

class TextCodec final : public warc::PayloadCodec {
 public:
  bool has_text(const Record& record) const override {
    if (!record.is("response") && !record.is("resource") && !record.is("conversion")) return false;
    const Message message(record);
    return message.is_text() && (!message.http || message.http->is_whole());
  }

  std::variant<std::string_view, Unreadable> read(const Record& record,
                                                  std::size_t limit) override {
    Message message(record);
    if (message.http) {
      if (message.is_range()) return Unreadable::partial;
      if (const auto cause = codings_.remove(*message.http, message.body, limit)) return *cause;
    }
    is_page_ = message.is_page();
    has_utf8_bom_ = message.body.starts_with(utf8_bom);
    const Charset* charset = take_bom(message.body);
    if (!charset) charset = declared_charset(message);
    if (!charset) return Unreadable::unknown_charset;
    return to_utf8(*charset, message.body);
  }

  bool is_utf8(std::string_view text) const override { return validator_.is_valid(text); }

  warc::PayloadFacts make_payload(std::string& text) override {
    const bool has_meta = is_page_ && relabel_page(text);
    if (has_utf8_bom_) text.insert(0, utf8_bom);
    return {.size = text.size(), .declares_charset = has_meta || has_utf8_bom_};
  }

  std::string describe(const Record& record, const warc::PayloadFacts& facts,
                       Splices& warc_changes) const override {
    const Message message(record);
    if (!message.http) {
      if (message.is_text()) relabel_content_types(record.head, facts, warc_changes);
      return {};
    }
    const Head& head = *message.http;
    Splices changes(head.text());
    for (const warc::Field& field : head.fields()) {
      const auto is_named = [&](std::string_view name) { return field.is(name); };
      if (std::ranges::any_of(coding_headers, is_named)) changes.replace(field.lines, "");
    }
    relabel_content_types(head, facts, changes);
    head.set("Content-Length", std::to_string(facts.size), changes);
    return changes.result();
  }

 private:
  std::variant<std::string_view, Unreadable> to_utf8(const Charset& charset,
                                                     std::string_view bytes) {
    if (charset.is_utf8()) {
      if (!is_utf8(bytes)) return Unreadable::invalid_text;
      return bytes;
    }
    auto found = transcoders_.find(&charset);
    if (found == transcoders_.end()) {
      const std::string pipeline = "transcode:strict,from=" + std::string(charset.name);
      found = transcoders_.emplace(&charset, make_pipeline(pipeline)).first;
    }
    converted_.clear();
    if (!found->second.append_to(converted_, bytes)) return Unreadable::invalid_text;
    return converted_;
  }

  CodingRemover codings_;
  charset::Utf8Validator validator_;
  std::map<const Charset*, Pipeline> transcoders_;
  std::string converted_;
  // Of the payload that was read last.
  bool is_page_ = false;
  bool has_utf8_bom_ = false;
};

}  // namespace

std::unique_ptr<warc::PayloadCodec> make_text_codec() { return std::make_unique<TextCodec>(); }

}  // namespace escpipe::payload
