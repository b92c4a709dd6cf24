#include "filters/page/extract/extraction.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/core/pipeline_string.hpp"
#include "filters/options/option_reader.hpp"
#include "filters/page/extract/markdown/markdown_writer.hpp"
#include "filters/page/extract/walkers.hpp"
#include "filters/page/page_filter.hpp"

namespace escpipe::page {
namespace {

using Product = Extraction::Product;

Extraction read_extraction(Product product, const Options& given) {
  const OptionReader options(given);
  Extraction extraction{
      .product = product, .main = options.has("main"), .writes_links = !options.has("no-links")};
  Selection& selection = extraction.selection;
  if (options.has("only")) selection.only = parse_selectors(options.value("only"));
  if (options.has("skip")) selection.skip = parse_selectors(options.value("skip"));
  const auto names_noscript = [](const Selector& each) { return each.element == "noscript"_name; };
  selection.noscript = options.has("noscript") || extraction.main ||
                       std::ranges::any_of(selection.only, names_noscript);
  if (product == Product::links) {
    extraction.link_attributes =
        parse_link_attributes(options.has("of") ? options.value("of") : "a@href+area@href");
  }
  return extraction;
}

std::unique_ptr<Consumer> make_consumer(const Extraction& extraction,
                                        const Constraints& constraints) {
  const LineRules lines{.keep = constraints.keep,
                        .one_value = constraints.whole_values,
                        .keep_noncharacters = constraints.keep_noncharacters};
  const WalkRules rules{
      .references = lines.references(),
      .reads_noscript = extraction.selection.noscript,
      .is_xml = constraints.served_as == ServedAs::xml,
      .output_type = extraction.product == Product::markdown ? "text/markdown" : "text/plain"};
  const auto walk_into = [&](auto sink) {
    return make_walker(View(extraction.selection, std::move(sink)), rules);
  };
  if (extraction.main)
    return walk_into(std::make_unique<MainContent>(make_writer(extraction, lines)));
  if (extraction.product == Product::text) return walk_into(std::make_unique<TextWriter>(lines));
  return walk_into(make_writer(extraction, lines));
}

/// Adds what the filters of every product share.
FilterType with_page_options(Product product, FilterType type) {
  type.options.insert(type.options.begin(),
                      {{"main", "", "keep only the main content"},
                       {"only", "SELECTORS", "keep just these elements, as in article+div.post"},
                       {"skip", "SELECTORS", "drop these elements, as in nav+.ad+[hidden]"},
                       {"noscript", "", "read noscript as a browser without scripts does"}});
  type.options.insert(type.options.end(), {charset_option(), fallback_option()});
  type.make = [product](const Options& options, const Constraints& constraints) {
    return one_pass(
        make_page_filter(source_of(options, constraints), Purpose::extract,
                         make_consumer(read_extraction(product, options), constraints)));
  };
  return type;
}

}  // namespace
}  // namespace escpipe::page

namespace escpipe {

FilterType html_text_type() {
  return page::with_page_options(
      page::Product::text,
      {.name = "html-text", .help = "write the text that a reader of a page sees"});
}

FilterType html_links_type() {
  return page::with_page_options(
      page::Product::links,
      {.name = "html-links",
       .help = "write the links of a page, one a line",
       .options = {{"of", "NAMES", "take these attributes, as in img@src+link@href"}}});
}

FilterType html_markdown_type() {
  return page::with_page_options(page::Product::markdown,
                                 {.name = "html-markdown",
                                  .help = "write a page as Markdown",
                                  .options = {{"no-links", "", "write links as their text"}}});
}

}  // namespace escpipe

namespace escpipe::page {

std::unique_ptr<Sink> make_writer(const Extraction& extraction, const LineRules& lines,
                                  ResolveLink resolve) {
  if (extraction.product == Product::markdown) {
    return make_markdown_writer(lines, extraction.writes_links, std::move(resolve));
  }
  if (extraction.product == Product::links) {
    return std::make_unique<LinkWriter>(extraction.link_attributes, lines);
  }
  return std::make_unique<TextWriter>(lines);
}

std::optional<Extraction> extraction_of(std::string_view pipeline) {
  // In the order of `Product`.
  static const std::array types{html_text_type(), html_links_type(), html_markdown_type()};
  try {
    const std::vector<ParsedStage> stages = parse_pipeline(pipeline, types);
    const Options& options = stages.front().options;
    if (stages.size() > 1 || options.contains("charset") || options.contains("fallback")) return {};
    return read_extraction(static_cast<Product>(stages.front().type - types.data()), options);
  } catch (const UsageError&) {
    // It names another filter.
    return std::nullopt;
  }
}

}  // namespace escpipe::page
