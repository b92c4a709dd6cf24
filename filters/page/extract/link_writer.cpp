#include "filters/page/extract/link_writer.hpp"

#include <algorithm>
#include <utility>

#include <escpipe/pipeline.hpp>

#include "engine/core/wording.hpp"
#include "filters/page/extract/links.hpp"
#include "filters/page/parse/selectors.hpp"

namespace escpipe::page {
namespace {

/// `srcset`, and its kin such as `imagesrcset` and `data-srcset`.
bool holds_candidates(const Name& attribute) {
  constexpr std::string_view ending = "srcset";
  if (attribute.size() < ending.size()) return false;
  std::size_t at = attribute.size() - ending.size();
  return std::ranges::all_of(ending, [&](char letter) { return attribute[at++] == letter; });
}

}  // namespace

std::vector<LinkAttribute> parse_link_attributes(std::string_view text) {
  constexpr std::size_t max_attributes = 32;
  std::vector<LinkAttribute> attributes;
  for (;; text.remove_prefix(1)) {
    const std::string_view item = text.substr(0, text.find('+'));
    const std::size_t at = item.find('@');
    if (at == std::string_view::npos) {
      throw UsageError(quote(item) + " is not ELEMENT@ATTRIBUTE, as in of=img@src");
    }
    if (attributes.size() == max_attributes) {
      throw UsageError("'of' takes at most " + std::to_string(max_attributes) + " attributes");
    }
    attributes.push_back({parse_name(item.substr(0, at)), parse_name(item.substr(at + 1))});
    text.remove_prefix(item.size());
    if (text.empty()) return attributes;
  }
}

LinkWriter::LinkWriter(std::vector<LinkAttribute> wanted, const LineRules& rules)
    : wanted_(std::move(wanted)), rules_(rules), references_(rules.references()) {
  storage_.reserve(4096);
}

void LinkWriter::want(WantedAttributes& wanted) const {
  for (const LinkAttribute& each : wanted_) wanted.add(each.element, each.attribute);
}

void LinkWriter::mention(const Node& node, Attributes attributes) {
  for (const Attribute& attribute : attributes) {
    const auto found = std::ranges::find_if(wanted_, [&](const LinkAttribute& each) {
      return node.is(each.element) && attribute.key == each.attribute.key();
    });
    if (found == wanted_.end()) continue;
    if (holds_candidates(found->attribute)) {
      write_candidates(attribute);
    } else {
      write(link_in(attribute, storage_, references_).value_or(""));
    }
  }
}

void LinkWriter::write_candidates(const Attribute& srcset) {
  for (std::string_view rest = srcset.value(storage_, references_); !rest.empty();) {
    const std::string_view link = take_candidate(rest);
    if (link.size() <= max_link && !(rest.empty() && srcset.may_be_cut())) write(link);
  }
}

void LinkWriter::write(std::string_view link) {
  if (link.empty()) return;
  const bool ends_line = rules_.ends_last_line();
  if (!ends_line && std::exchange(has_written_, true)) output_.put(rules_.spelling_of('\n'));
  output_.put(link);
  if (rules_.keep.contains('\f'))
    std::replace(output_.end() - link.size(), output_.end(), '\f', ' ');
  if (ends_line) output_.put('\n');
}

void LinkWriter::reset() {
  has_written_ = false;
  output_.take();
}

}  // namespace escpipe::page
