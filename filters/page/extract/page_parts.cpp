#include "filters/page/extract/page_parts.hpp"

#include "filters/page/charset/evidence.hpp"

namespace escpipe::page {

PartsReader::PartsReader(Wanted wanted)
    : extractor_({.text = wanted.text,
                  .title = wanted.title,
                  .base = wanted.links,
                  .links = wanted.links ? hyperlinks() : std::vector<LinkAttribute>(),
                  .lines = {.one_value = true}}) {}

const PageParts& PartsReader::read(std::string_view page, ServedAs served_as) {
  parts_.title.emplace();
  parts_.base.reset();
  parts_.text.clear();
  parts_.links.clear();
  parts_.links_before_base = 0;

  if (page.starts_with(utf8_mark.bytes)) page.remove_prefix(utf8_mark.bytes.size());
  extractor_.set_xml(served_as == ServedAs::xml);
  extractor_.reset();
  for (; !page.empty(); collect()) extractor_.read(take_slice(page));
  extractor_.finish();
  collect();

  if (!extractor_.has_title()) parts_.title.reset();
  if (!parts_.links.empty()) parts_.links += '\n';
  if (extractor_.links && extractor_.links->base()) {
    parts_.base = extractor_.links->base()->link;
    parts_.links_before_base = extractor_.links->base()->position;
  }
  return parts_;
}

void PartsReader::collect() {
  if (extractor_.title) *parts_.title += extractor_.title->take_output();
  if (extractor_.text) parts_.text += extractor_.text->take_output();
  if (extractor_.links) parts_.links += extractor_.links->take_output();
}

}  // namespace escpipe::page
