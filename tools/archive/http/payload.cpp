#include "tools/archive/http/payload.hpp"

#include <algorithm>
#include <array>

#include "engine/parallel/blocks.hpp"
#include "tools/archive/http/charset_guess.hpp"

namespace escpipe::archive {
namespace {

constexpr std::string_view utf8_bom = "\uFEFF";

/// By `page::CharsetSource`.
constexpr std::array<std::string_view, 6> source_names{"bom",  "http", "valid_utf8",
                                                       "meta", "xml",  "guess"};

/// A body whose codings came off whole is not short, whatever its length is said to be.
bool is_short(const Message& message, std::string_view unpacked) {
  if (!message.http || unpacked.data() != message.body.data()) return false;
  return parse_number(message.http->find("Content-Length").value_or("")) > message.body.size();
}

}  // namespace

Constraints payload_constraints(ServedAs served_as) {
  return {.input_is_utf8 = true,
          .output_must_be_utf8 = true,
          .whole_values = true,
          .served_as = served_as};
}

std::string_view without_bom(std::string_view text) {
  return text.substr(text.starts_with(utf8_bom) ? utf8_bom.size() : 0);
}

std::optional<Payload> PayloadReader::read(const Record& record, const Message& message,
                                           const BeforeGrowing& before_growing) {
  Payload payload{.bytes = message.body, .served_as = message.served_as()};
  std::optional<Unreadable> cause = unpack(record, message, before_growing, payload);
  if (!cause) cause = decode(message.type.label(), payload);
  if (!cause) return payload;
  enter_unreadable(record, *cause, ledger_);
  return std::nullopt;
}

std::optional<Unreadable> PayloadReader::unpack(const Record& record, const Message& message,
                                                const BeforeGrowing& before_growing,
                                                Payload& payload) {
  if (record.length > max_size_ || message.has_long_headers) return Unreadable::too_large;
  // The positions that these state could not be made true.
  if (message.status == 206 || record.headers.find("WARC-Segment-Number")) {
    return Unreadable::partial;
  }
  if (!message.http) return std::nullopt;

  const std::size_t modest = std::min(max_size_, parallel::large_block);
  std::optional<Unreadable> cause = codings_.remove(*message.http, payload.bytes, modest);
  if (cause == Unreadable::too_large && modest < max_size_) {
    before_growing();
    payload.bytes = message.body;
    cause = codings_.remove(*message.http, payload.bytes, max_size_);
  }
  payload.is_short = is_short(message, payload.bytes);
  return cause;
}

std::optional<Unreadable> PayloadReader::decode(std::optional<std::string_view> label,
                                                Payload& payload) {
  const charset::Charset* const labelled = label ? charset::find_charset(*label) : nullptr;
  const std::optional<page::CharsetChoice> choice =
      pages_.choose(payload.bytes, labelled, payload.served_as, guess_charset);
  if (!choice) return label && !labelled ? Unreadable::unknown_charset : Unreadable::invalid_text;

  payload.charset = choice->charset;
  payload.text = pages_.decode(payload.bytes, *choice->charset);
  if (payload.text.size() > max_size_) return Unreadable::too_large;
  ledger_.tally("charsets", ascii::to_lower(choice->charset->name));
  ledger_.tally("charset_sources", source_names.at(static_cast<std::size_t>(choice->source)));
  return std::nullopt;
}

bool PayloadReader::relabel(std::string& text, ServedAs served_as) {
  return served_as == ServedAs::plain_text ? text.starts_with(utf8_bom) : pages_.relabel(text);
}

}  // namespace escpipe::archive
