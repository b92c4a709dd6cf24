#include "tools/archive/http/message.hpp"

namespace escpipe::archive {
namespace {

bool starts_response(std::string_view bytes) {
  return ascii::equal_ignoring_case(bytes.substr(0, 5), "HTTP/");
}

/// 0 if the first line has none.
unsigned status_of(std::string_view response) {
  std::string_view line = take_until(response, '\n');
  take_until(line, ' ');
  return static_cast<unsigned>(parse_number(ascii::trim(line).substr(0, 3)).value_or(0));
}

}  // namespace

Message::Message(const Record& record) : type(record.headers), body(record.block) {
  const bool may_be_http =
      record.is("response") || record.is("revisit") || type.is("application/http");
  if (!may_be_http || !starts_response(body)) return;

  std::string_view rest = body.substr(0, max_header_size);
  do {
    http.emplace(rest);
    status = status_of(rest);
    rest.remove_prefix(http->text().size());
  } while (status / 100 == 1 && starts_response(rest));

  has_long_headers = !http->is_whole() && record.length > max_header_size;
  type = ContentType(*http);
  interim = {body.begin(), http->text().begin()};
  body = {http->text().end(), body.end()};
}

ServedAs Message::served_as() const {
  if (type.is("text/html")) return ServedAs::html;
  if (type.is("application/xhtml+xml")) return ServedAs::xml;
  return type.is("text/plain") ? ServedAs::plain_text : ServedAs::unknown;
}

}  // namespace escpipe::archive
