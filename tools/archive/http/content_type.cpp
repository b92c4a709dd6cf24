#include "tools/archive/http/content_type.hpp"

#include <algorithm>

#include "filters/charset/charset.hpp"

namespace escpipe::archive {
namespace {

/// The position of the quote that closes the one at `opening`, or else the end.
std::size_t closing_quote(std::string_view text, std::size_t opening) {
  std::size_t at = opening + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

/// Takes a type off a list, whose commas count only outside quotes.
std::string_view take_type(std::string_view& list) {
  std::size_t end = list.find_first_of(",\"");
  while (end != std::string_view::npos && list[end] == '"') {
    end = list.find_first_of(",\"", closing_quote(list, end) + 1);
  }
  const std::string_view type = list.substr(0, end);
  list.remove_prefix(std::min(list.size(), type.size() + 1));
  return trimmed_part(type);
}

bool is_token(std::string_view text) {
  constexpr ByteSet token_bytes = ascii::alphanumerics | ByteSet("!#$%&'*+-.^_`|~");
  return !text.empty() &&
         std::ranges::all_of(text, [&](char byte) { return token_bytes.contains(byte); });
}

/// Empty unless it is valid. As browsers do, and the standard does not, it ends at a space too.
std::string_view essence_of(std::string_view type) {
  const std::string_view essence = type.substr(0, type.find_first_of("; \t\r\n"));
  std::string_view subtype = essence;
  const bool valid = is_token(take_until(subtype, '/')) && is_token(subtype);
  return valid && essence != "*/*" ? essence : "";
}

/// Takes parameters off a type, up to the next that is a charset, and gives the value of that.
/// https://mimesniff.spec.whatwg.org/#parse-a-mime-type
std::optional<std::string_view> take_label(std::string_view& rest) {
  for (take_until(rest, ';'); !rest.empty(); take_until(rest, ';')) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    const std::string_view name = rest.substr(0, rest.find_first_of(";="));
    rest.remove_prefix(name.size());
    if (!rest.starts_with('=')) continue;
    rest.remove_prefix(1);

    const bool quoted = rest.starts_with('"');
    const std::string_view value = quoted ? rest.substr(1, closing_quote(rest, 0) - 1)
                                          : trimmed_part(rest.substr(0, rest.find(';')));
    rest = {value.end(), rest.end()};
    if (ascii::equal_ignoring_case(name, "charset") && (quoted || !value.empty())) return value;
  }
  return std::nullopt;
}

}  // namespace

ContentType::ContentType(const HeaderBlock& headers, std::string_view name) {
  // A type without a label inherits that of the first of its essence.
  std::optional<std::string_view> inherited;
  for (const HeaderField& field : headers.fields()) {
    if (!field.is(name)) continue;
    for (std::string_view list = field.value; !list.empty();) {
      const std::string_view type = take_type(list);
      const std::string_view essence = essence_of(type);
      if (essence.empty()) continue;
      std::string_view parameters = type;
      label_ = take_label(parameters);
      if (!is(essence)) inherited = label_;
      if (!label_) label_ = inherited;
      text_ = type;
      essence_ = essence;
    }
  }
}

void ContentType::relabel(const HeaderField& field, bool must_declare,
                          records::Splicer& splicer) const {
  for (std::string_view list = field.value; !list.empty();) {
    const std::string_view type = take_type(list);
    std::string_view parameters = type;
    while (const std::optional<std::string_view> label = take_label(parameters)) {
      if (charset::find_charset(*label) != &charset::utf8()) splicer.replace(*label, "utf-8");
    }
    if (!must_declare || label_ || type.data() != text_.data()) continue;
    // An open quote would swallow a parameter at the end.
    const std::string_view before = type.find('"') == std::string_view::npos ? type : essence_;
    splicer.replace(before.substr(before.size()),
                    before.ends_with(';') ? " charset=utf-8" : "; charset=utf-8");
  }
}

}  // namespace escpipe::archive
