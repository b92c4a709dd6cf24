#include "engine/records/xml/xml_declaration.hpp"

#include <algorithm>

#include "engine/records/framing.hpp"
#include "engine/records/xml/xml_value.hpp"

namespace escpipe::records {
namespace {

constexpr std::size_t longest_declaration = 1024;

std::string_view after_xml_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(xml_spaces), text.size()));
}

std::string_view encoding_in(std::string_view attributes) {
  constexpr std::string_view name = "encoding";
  const std::size_t at = attributes.find(name);
  if (at == npos) return {};
  std::string_view rest = after_xml_spaces(attributes.substr(at + name.size()));
  if (!rest.starts_with('=')) return {};
  rest = after_xml_spaces(rest.substr(1));
  if (rest.starts_with('"') || rest.starts_with('\'')) rest.remove_prefix(1);
  return rest.substr(0, rest.find_first_of("\"'?"));
}

}  // namespace

std::optional<std::string_view> declared_encoding(std::string_view start, bool last) {
  constexpr std::string_view opener = "<?xml";
  // XML allows nothing before its declaration, but many feeds have blank lines.
  const std::string_view near = after_xml_spaces(start.substr(0, longest_declaration));
  if (!opener.starts_with(near.substr(0, opener.size()))) return std::string_view();
  const std::size_t end = near.find('>');
  if (end == npos && !last && start.size() < longest_declaration) return std::nullopt;
  // Other names start so too, such as xml-stylesheet.
  if (near.find_first_of(xml_spaces) != opener.size()) return std::string_view();
  return encoding_in(near.substr(0, end));
}

}  // namespace escpipe::records
