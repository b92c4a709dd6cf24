// The filters that write a document again: to-utf8, and html-decode with `markup`.

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>
#include <utility>

#include "filters/html/html_decoder.hpp"
#include "filters/options/option_reader.hpp"
#include "filters/page/page_filter.hpp"
#include "filters/page/rewrite/rewriter.hpp"
#include "filters/page/rewrite/text_rewriter.hpp"

namespace escpipe::page {
namespace {

constexpr std::array<std::pair<std::string_view, ServedAs>, 4> document_types{{
    {"html", ServedAs::html},
    {"xml", ServedAs::xml},
    {"css", ServedAs::css},
    {"text", ServedAs::plain_text},
}};

OptionType type_option() {
  OptionType option{"type", "TYPE", "what it reads; text is a script, JSON, CSV and the like"};
  for (const auto& [name, served_as] : document_types) option.choices.emplace_back(name);
  return option;
}

FilterType::Passes make_to_utf8(const Options& given, const Constraints& constraints) {
  Source source = source_of(given, constraints);
  for (const auto& [name, served_as] : document_types) {
    if (OptionReader(given).value("type") == name) source.served_as = served_as;
  }
  if (!is_markup(source.served_as)) {
    return one_pass(make_page_filter(source, Purpose::convert,
                                     std::make_unique<TextRewriter>(source.served_as)));
  }
  return one_pass(make_page_filter(source, Purpose::convert, std::make_unique<PageRewriter>()));
}

FilterType::Passes make_markup_decoder(const Options& given, const Constraints& constraints) {
  const OptionReader options(given);
  options.combines_only("markup", {"strict", "semicolon", "charset", "fallback"});
  const html::ReferenceRules rules{.semicolon = options.has("semicolon"),
                                   .strict = options.has("strict"),
                                   .keep_noncharacters = constraints.keep_noncharacters};
  return one_pass(make_page_filter(source_of(given, constraints), Purpose::edit,
                                   std::make_unique<PageRewriter>(rules)));
}

}  // namespace
}  // namespace escpipe::page

namespace escpipe {

FilterType to_utf8_type() {
  return {
      .name = "to-utf8",
      .help = "read a page, style sheet or script in its own charset, and write it as UTF-8",
      .options = {page::charset_option(),
                  page::fallback_option(),
                  page::type_option(),
                  {"strict", "", "invalid bytes are an error"}},
      .make = page::make_to_utf8,
  };
}

FilterType html_decode_type() {
  FilterType type = html::decode_type();
  type.options.insert(std::ranges::find(type.options, "strict", &OptionType::name),
                      {{"markup", "", "for whole pages: decode only what leaves the same DOM"},
                       page::charset_option(),
                       page::fallback_option()});
  type.make = [make_plain = std::move(type.make)](const Options& options,
                                                  const Constraints& constraints) {
    if (options.contains("markup")) return page::make_markup_decoder(options, constraints);
    if (options.contains("charset") || options.contains("fallback")) {
      throw UsageError("'charset' and 'fallback' need 'markup'");
    }
    return make_plain(options, constraints);
  };
  return type;
}

}  // namespace escpipe
