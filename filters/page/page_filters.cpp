#include "filters/page/page_filters.hpp"

#include <string>
#include <vector>

#include "engine/core/wording.hpp"
#include "filters/options/option_reader.hpp"
#include "filters/page/extract/extractor.hpp"
#include "filters/page/rewrite/rewriter.hpp"

namespace escpipe::page {
namespace {

/// For plain text, in which nothing is a declaration.
class Copier final : public Consumer {
 public:
  void finish() override {}
  std::string_view take_output() override { return output_.take(); }
  void reset() override { output_.take(); }
  std::uint64_t escapes() const override { return 0; }

 private:
  void read_padded(std::string_view text) override { output_.put(text); }

  OutputBuffer output_{max_slice};
};

/// The items of an option's value, which are joined by '+'.
std::vector<std::string_view> items_of(const OptionReader& options, std::string_view option) {
  std::vector<std::string_view> items;
  if (!options.has(option)) return items;
  for (std::string_view rest = options.value(option);; rest.remove_prefix(1)) {
    items.push_back(take_slice(rest, rest.find('+')));
    if (rest.empty()) return items;
  }
}

Name name_of(std::string_view text) {
  constexpr ByteSet name_bytes = ascii::alphanumerics | ByteSet("-_.:");
  const auto is_name_byte = [&](char byte) { return name_bytes.contains(byte); };
  if (text.empty() || !ascii::is_letter(text.front()) || !std::ranges::all_of(text, is_name_byte)) {
    throw UsageError(quote(text) + " is not the name of an element or attribute");
  }
  if (text.size() > Name::capacity) {
    throw UsageError(quote(text) + " is too long: a name has at most " +
                     std::to_string(Name::capacity) + " characters");
  }
  return Name(text);
}

std::vector<Name> names_in(const OptionReader& options, std::string_view option) {
  std::vector<Name> names;
  for (const std::string_view item : items_of(options, option)) names.push_back(name_of(item));
  return names;
}

std::vector<LinkAttribute> link_attributes(const OptionReader& options) {
  std::vector<LinkAttribute> attributes;
  for (const std::string_view item : items_of(options, "of")) {
    const std::size_t at = item.find('@');
    if (at == std::string_view::npos) {
      throw UsageError(quote(item) + " is not ELEMENT@ATTRIBUTE, as in of=img@src");
    }
    attributes.push_back({name_of(item.substr(0, at)), name_of(item.substr(at + 1))});
  }
  if (attributes.size() > LinkWriter::max_attributes) {
    throw UsageError("'of' takes at most " + std::to_string(LinkWriter::max_attributes) +
                     " attributes");
  }
  return attributes.empty() ? hyperlinks() : attributes;
}

FilterType::Passes make_extractor(Extractor::Settings settings, const Options& options,
                                  const Constraints& constraints) {
  settings.lines = {.keep = constraints.keep, .one_value = constraints.whole_values};
  settings.keep_noncharacters = constraints.keep_noncharacters;
  settings.is_xml = constraints.served_as == ServedAs::xml;
  return one_pass(make_page_filter(source_of(options, constraints), Purpose::extract,
                                   std::make_unique<Extractor>(settings)));
}

FilterType::Passes make_html_text(const Options& given, const Constraints& constraints) {
  const OptionReader options(given);
  const Selection selection{names_in(options, "skip"), names_in(options, "only")};
  return make_extractor({.text = true, .selection = selection}, given, constraints);
}

FilterType::Passes make_html_links(const Options& given, const Constraints& constraints) {
  return make_extractor({.links = link_attributes(OptionReader(given))}, given, constraints);
}

}  // namespace

std::unique_ptr<Filter> make_to_utf8(const Source& source) {
  if (source.served_as == ServedAs::plain_text) {
    return make_page_filter(source, Purpose::convert, std::make_unique<Copier>());
  }
  return make_page_filter(source, Purpose::convert, std::make_unique<PageRewriter>());
}

std::unique_ptr<Filter> make_markup_decoder(const Source& source,
                                            const html::ReferenceRules& rules) {
  return make_page_filter(source, Purpose::edit, std::make_unique<PageRewriter>(rules));
}

}  // namespace escpipe::page

namespace escpipe {

FilterType to_utf8_type() {
  return {
      .name = "to-utf8",
      .help = "read an HTML or XML page in its own charset, and write it as UTF-8",
      .options = {page::charset_option(),
                  page::fallback_option(),
                  {"strict", "", "invalid bytes are an error"}},
      .make =
          [](const Options& options, const Constraints& constraints) {
            return one_pass(page::make_to_utf8(page::source_of(options, constraints)));
          },
  };
}

FilterType html_text_type() {
  return {
      .name = "html-text",
      .help = "write the text that a reader of a page sees",
      .options = {{"skip", "NAMES", "also drop these elements, as in nav+footer"},
                  {"only", "NAMES", "keep just the text inside these, which may include title"},
                  page::charset_option(),
                  page::fallback_option()},
      .make = page::make_html_text,
  };
}

FilterType html_links_type() {
  return {
      .name = "html-links",
      .help = "write the links of a page, one a line",
      .options = {{"of", "NAMES", "take these attributes, as in img@src+link@href"},
                  page::charset_option(),
                  page::fallback_option()},
      .make = page::make_html_links,
  };
}

}  // namespace escpipe
