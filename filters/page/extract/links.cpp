#include "filters/page/extract/links.hpp"

#include <algorithm>

namespace escpipe::page {
namespace {

/// https://url.spec.whatwg.org/#c0-control-or-space
bool is_control_or_space(char byte) { return static_cast<std::uint8_t>(byte) <= ' '; }

bool is_tab_or_newline(char byte) { return byte == '\t' || byte == '\n' || byte == '\r'; }

}  // namespace

std::optional<std::string_view> link_in(const Attribute& attribute, std::string& storage,
                                        const html::ReferenceRules& rules) {
  if (attribute.may_be_cut()) return std::nullopt;
  std::string_view link = attribute.value(storage, rules);
  while (!link.empty() && is_control_or_space(link.front())) link.remove_prefix(1);
  while (!link.empty() && is_control_or_space(link.back())) link.remove_suffix(1);
  if (std::ranges::any_of(link, is_tab_or_newline)) {
    storage.assign(link);
    std::erase_if(storage, is_tab_or_newline);
    link = storage;
  }
  return link.size() > max_link ? std::nullopt : std::optional(link);
}

// https://html.spec.whatwg.org/multipage/images.html#parsing-a-srcset-attribute
std::string_view take_candidate(std::string_view& srcset) {
  srcset.remove_prefix(std::min(srcset.find_first_not_of(" \t\n\f\r,"), srcset.size()));
  const std::string_view url = srcset.substr(0, srcset.find_first_of(" \t\n\f\r"));
  srcset.remove_prefix(url.size());
  if (url.ends_with(',')) return url.substr(0, url.find_last_not_of(',') + 1);
  for (bool in_parentheses = false; !srcset.empty(); srcset.remove_prefix(1)) {
    const char byte = srcset.front();
    if (byte == ',' && !in_parentheses) break;
    if (byte == '(' || byte == ')') in_parentheses = byte == '(';
  }
  return url;
}

}  // namespace escpipe::page
