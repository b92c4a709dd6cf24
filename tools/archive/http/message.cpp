#include "tools/archive/http/message.hpp"

#include "filters/page/charset/sniffing.hpp"
#include "tools/archive/http/codings.hpp"

namespace escpipe::archive {
namespace {

/// Takes empty lines off `bytes` if a status line follows, as it then does.
bool reach_response(std::string_view& bytes) {
  const std::string_view rest = bytes.substr(leading_line_ends(bytes).size());
  if (!ascii::equal_ignoring_case(rest.substr(0, 5), "HTTP/")) return false;
  bytes = rest;
  return true;
}

ServedAs as_page(const ContentType& type) {
  if (type.is("text/html")) return ServedAs::html;
  return type.is("application/xhtml+xml") ? ServedAs::xml : ServedAs::unknown;
}

/// 0 if the first line has none.
unsigned status_of(std::string_view response) {
  std::string_view line = take_until(response, '\n');
  take_until(line, ' ');
  return static_cast<unsigned>(parse_number(ascii::trim(line).substr(0, 3)).value_or(0));
}

}  // namespace

Message::Message(const Record& record)
    : type(record.headers),
      identified(record.headers, "WARC-Identified-Payload-Type"),
      body(record.block) {
  const bool may_be_http =
      record.is("response") || record.is("revisit") || type.is("application/http");
  std::string_view rest = body.substr(0, max_header_size);
  if (!may_be_http || !reach_response(rest)) return;

  do {
    http.emplace(rest);
    status = status_of(rest);
    rest.remove_prefix(http->text().size());
  } while (status / 100 == 1 && reach_response(rest));

  has_long_headers = !http->is_whole() && record.length > max_header_size;
  // ARC has the payload's type where WARC has "application/http".
  if (identified.essence().empty()) identified = type;
  type = ContentType(*http);
  interim = {body.begin(), http->text().begin()};
  body = {http->text().end(), body.end()};
}

ServedAs Message::served_as() const {
  if (needs_sniffing()) {
    const bool may_be_html = page::looks_like_html(body) || (http && lists_codings(*http));
    return may_be_html ? ServedAs::html : ServedAs::unknown;
  }
  if (type.essence().empty()) return as_page(identified);
  return type.is("text/plain") ? ServedAs::plain_text : as_page(type);
}

bool Message::needs_sniffing() const {
  return type.essence().empty() && as_page(identified) == ServedAs::unknown;
}

}  // namespace escpipe::archive
