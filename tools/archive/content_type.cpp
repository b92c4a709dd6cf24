#include "tools/archive/content_type.hpp"

#include "engine/core/ascii.hpp"

namespace escpipe::payload {

std::string media_type(std::string_view content_type) {
  return ascii::to_lower(content_type.substr(0, content_type.find_first_of(";, \t\r\n")));
}

// https://html.spec.whatwg.org/#algorithm-for-extracting-a-character-encoding-from-a-meta-element
std::optional<std::string_view> charset_label(std::string_view content_type) {
  constexpr std::string_view name = "charset";
  std::string_view rest = content_type;
  while (!rest.empty()) {
    const bool found = ascii::equal_ignoring_case(rest.substr(0, name.size()), name);
    rest = ascii::trim(rest.substr(found ? name.size() : 1));
    if (!found || !rest.starts_with('=')) continue;
    rest = ascii::trim(rest.substr(1));
    if (rest.starts_with('"') || rest.starts_with('\'')) rest = ascii::trim(rest.substr(1));
    const std::string_view label = rest.substr(0, rest.find_first_of(";,\"' \t\r\n\f"));
    if (!label.empty()) return label;
  }
  return std::nullopt;
}

}  // namespace escpipe::payload
