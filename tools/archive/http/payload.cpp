#include "tools/archive/http/payload.hpp"

#include <algorithm>
#include <array>

#include "engine/parallel/blocks.hpp"
#include "tools/archive/http/charset_guess.hpp"

namespace escpipe::archive {
namespace {

/// By `page::CharsetSource`.
constexpr std::array<std::string_view, 8> source_names{"bom", "http", "valid_utf8", "meta",
                                                       "xml", "css",  "identified", "guess"};

/// A body whose codings came off whole is not short, whatever its length is said to be. Nor is the
/// answer to HEAD, which has none.
bool is_short(const Message& message, std::string_view unpacked) {
  if (!message.http || unpacked.data() != message.body.data() || unpacked.empty()) return false;
  return parse_number(message.http->find("Content-Length").value_or("")) > message.body.size();
}

const charset::Charset* charset_of(const ContentType& type) {
  return type.label() ? charset::find_charset(*type.label()) : nullptr;
}

}  // namespace

Constraints payload_constraints(ServedAs served_as) {
  return {.input_is_utf8 = true,
          .output_must_be_utf8 = true,
          .whole_values = true,
          .served_as = served_as};
}

std::string_view without_bom(std::string_view text) { return page::without_utf8_mark(text); }

std::variant<Payload, Unreadable> PayloadReader::read(const Record& record, const Message& message,
                                                      const BeforeGrowing& before_growing) {
  Payload payload{.bytes = message.body, .served_as = message.served_as()};
  if (const auto cause = unpack(record, message, before_growing, payload)) return *cause;
  if (message.needs_sniffing() && !page::looks_like_html(payload.bytes))
    return Unreadable::not_html;
  if (page::is_binary(payload.bytes, charset_of(message.type))) return Unreadable::not_text;
  if (const auto cause = decode(message, payload)) return *cause;
  return payload;
}

std::optional<Unreadable> PayloadReader::unpack(const Record& record, const Message& message,
                                                const BeforeGrowing& before_growing,
                                                Payload& payload) {
  if (record.length > max_size_ || message.has_long_headers) return Unreadable::too_large;
  // The positions that these state could not be made true.
  if (message.status == 206 || record.headers.find("WARC-Segment-Number")) {
    return Unreadable::partial;
  }
  payload.is_truncated = record.headers.find("WARC-Truncated").has_value();
  if (!message.http) return std::nullopt;

  const std::size_t modest = std::min(max_size_, parallel::large_block);
  Uncoded uncoded = codings_.remove(*message.http, message.body, modest);
  if (uncoded.fault == Unreadable::too_large && modest < max_size_) {
    before_growing();
    uncoded = codings_.remove(*message.http, message.body, max_size_);
  }
  if (uncoded.is_cut_short && cut_short_ == CutShort::refuse) return Unreadable::broken_coding;
  payload.bytes = uncoded.bytes;
  payload.is_short = is_short(message, payload.bytes);
  payload.is_truncated = payload.is_truncated || payload.is_short || uncoded.is_cut_short;
  return uncoded.fault;
}

std::optional<Unreadable> PayloadReader::decode(const Message& message, Payload& payload) {
  const page::Hints hints{.transport = charset_of(message.type),
                          .fallback = charset_of(message.identified),
                          .guess = guess_charset};
  const std::optional<page::CharsetChoice> choice =
      pages_.choose(payload.bytes, payload.served_as, hints);
  if (!choice) {
    const bool is_named =
        page::mark_of(payload.bytes) || (message.type.label() && !hints.transport);
    return is_named ? Unreadable::unknown_charset : Unreadable::invalid_text;
  }

  payload.charset = choice->charset;
  payload.text = pages_.decode(*choice->charset);
  if (payload.text.size() > max_size_) return Unreadable::too_large;
  ledger_.tally("charsets", ascii::to_lower(choice->charset->name));
  ledger_.tally("charset_sources", source_names.at(static_cast<std::size_t>(choice->source)));
  return std::nullopt;
}

bool PayloadReader::relabel(std::string& text, ServedAs served_as) {
  return served_as == ServedAs::plain_text ? text.starts_with(page::utf8_mark.bytes)
                                           : pages_.relabel(text);
}

}  // namespace escpipe::archive
