// What html-text, html-links and html-markdown are asked to make of a page, and the sinks for it.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "filters/page/extract/line_rules.hpp"
#include "filters/page/extract/link_writer.hpp"
#include "filters/page/extract/links.hpp"
#include "filters/page/parse/selectors.hpp"
#include "filters/page/parse/sink.hpp"

namespace escpipe::page {

struct Extraction {
  enum class Product { text, links, markdown };

  Product product = Product::text;
  Selection selection;
  bool main = false;

  /// For `Product::links`.
  std::vector<LinkAttribute> link_attributes;

  // For `Product::markdown`.
  bool writes_links = true;
  /// Only a `PageReader` can.
  bool resolves_links = false;
};

/// The sink that writes the product, of whatever part of a page it is shown.
std::unique_ptr<Sink> make_writer(const Extraction& extraction, const LineRules& lines,
                                  ResolveLink resolve = {});

/// What a valid pipeline string asks for, if it is one page filter with nothing that bears on the
/// page's charset.
std::optional<Extraction> extraction_of(std::string_view pipeline);

}  // namespace escpipe::page
