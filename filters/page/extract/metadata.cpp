#include "filters/page/extract/metadata.hpp"

#include <utility>

#include "engine/core/ascii.hpp"
#include "filters/page/extract/line_rules.hpp"
#include "filters/page/extract/links.hpp"
#include "filters/page/parse/selectors.hpp"

namespace escpipe::page {

MetadataReader::MetadataReader(std::vector<std::string> meta_names)
    : meta_names_(std::move(meta_names)) {}

void MetadataReader::want(WantedAttributes& wanted) const {
  wanted.add("html"_name, "lang"_name);
  wanted.add("base"_name, "href"_name);
  for (const Name& name : {"rel"_name, "href"_name}) wanted.add("link"_name, name);
  for (const Name& name : {"name"_name, "property"_name, "http-equiv"_name, "content"_name}) {
    wanted.add("meta"_name, name);
  }
}

void MetadataReader::mention(const Node& node, Attributes attributes) {
  if (node.in(is::foreign)) return;
  if (node.is("title"_name)) {
    if (!metadata_.title) metadata_.title.emplace();
  } else if (node.is("meta"_name)) {
    read_meta(attributes);
  } else if (node.is("base"_name)) {
    keep_link(metadata_.base, attributes);
  } else if (node.is("link"_name)) {
    const std::string rel = ascii::to_lower(attributes.value("rel"_name, storage_).value_or(""));
    if (has_word(rel, "canonical")) keep_link(metadata_.canonical, attributes);
  } else if (node.is("html"_name) && !has_html_lang_) {
    const std::string_view lang = ascii::trim(attributes.value("lang"_name, storage_).value_or(""));
    has_html_lang_ = !lang.empty();
    if (has_html_lang_) metadata_.lang = lang;
  }
}

void MetadataReader::title(std::string_view text) {
  append_on_one_line(*metadata_.title, text, title_owes_space_);
}

void MetadataReader::read_meta(Attributes attributes) {
  const Attribute* const content = attributes.find("content"_name);
  if (!content) return;
  const auto says = [&](const Name& attribute, std::string_view name) {
    const std::optional<std::string_view> value = attributes.value(attribute, storage_);
    return value && ascii::equal_ignoring_case(ascii::trim(*value), name);
  };
  if (!metadata_.lang && says("http-equiv"_name, "content-language")) {
    const std::string_view lang = ascii::trim(content->value(storage_));
    if (!lang.empty()) metadata_.lang = lang;
  }
  for (std::size_t i = 0; i < meta_names_.size(); ++i) {
    const std::string& name = meta_names_[i];
    if (!metadata_.metas[i] && (says("name"_name, name) || says("property"_name, name))) {
      metadata_.metas[i] = content->value(storage_);
    }
  }
}

void MetadataReader::keep_link(std::optional<std::string>& kept, Attributes attributes) {
  const Attribute* const href = attributes.find("href"_name);
  if (href && !kept) kept = link_in(*href, storage_);
}

void MetadataReader::reset() {
  metadata_ = {.metas = decltype(Metadata::metas)(meta_names_.size())};
  has_html_lang_ = title_owes_space_ = false;
}

}  // namespace escpipe::page
