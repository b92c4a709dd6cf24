// url-normalize: its options, and the rules that they stand for.
#include "filters/options/labelled_input.hpp"
#include "filters/options/option_reader.hpp"
#include "filters/url/part_normalizer.hpp"
#include "filters/url/url_normalizer.hpp"

namespace escpipe {
namespace {

/// No URL is in UTF-16: https://encoding.spec.whatwg.org/#get-an-output-encoding
const charset::Charset* url_charset(const charset::Charset* named) {
  return named && !named->is_utf16() ? named : &charset::utf8();
}

FilterType::Passes make_url_normalize(const Options& given, const Constraints& constraints) {
  const OptionReader options(given);
  const bool obeys_label = options.has("to") && !options.has("from");
  const url::NormalizeRules rules{
      .keep = constraints.keep,
      .unicode = options.has("unicode"),
      .strict = options.has("strict"),
      .literals_are_utf8 = constraints.input_is_utf8,
      .from = url_charset(obeys_label ? legacy_charset(constraints) : options.charset("from")),
      .to = url_charset(options.charset("to")),
      .dialect =
          options.has("jis-variants") ? charset::Dialect::jis_variants : charset::Dialect::whatwg,
  };
  if (rules.to->is_utf8()) return one_pass(url::make_normalizer(rules));
  if (rules.from->is_utf8()) {
    // That the literal text is UTF-8 says nothing of the escapes.
    const bool said_to_be_utf8 =
        !constraints.input_is_utf8 && charset::find_charset(constraints.charset) == rules.from;
    return one_pass(url::make_part_normalizer(rules, said_to_be_utf8));
  }
  const bool is_converted = obeys_label && rules.from == rules.to;
  return one_pass(url::make_normalizer(is_converted ? rules.already_converted() : rules));
}

}  // namespace

FilterType url_normalize_type() {
  return {
      .name = "url-normalize",
      .help = "give a URL's escapes one spelling, and leave its structure alone",
      .options =
          {
              {"from", "LABEL", "the charset of its characters; the default is UTF-8"},
              {"to", "LABEL",
               "the charset to respell them in, where they are not in it yet; the default is "
               "UTF-8"},
              {"jis-variants", "", std::string(charset::jis_variants_help)},
              {"unicode", "", "also read %uXXXX"},
              {"strict", "", "invalid text is an error"},
          },
      .make = make_url_normalize,
      .input_charset_option = "from",
  };
}

}  // namespace escpipe
