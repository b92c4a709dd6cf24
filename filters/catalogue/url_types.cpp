#include <algorithm>

#include "filters/catalogue/option_reader.hpp"
#include "filters/url/encode_sets.hpp"
#include "filters/url/url_encoder.hpp"

namespace escpipe {
namespace {

FilterType::Passes make_url_encode(const Options& given, const Constraints& /*constraints*/) {
  const OptionReader options(given);
  options.combines_only("dotnet", {"charset"});

  url::EncodeRules rules;
  if (options.has("dotnet")) {
    rules = {.literal = url::literal_in::dotnet,
             .space_as_plus = true,
             .lower = true,
             .dialect = charset::Dialect::dotnet};
  } else {
    const url::EncodeSet& set =
        options.has("set")
            ? *std::ranges::find(url::encode_sets, options.value("set"), &url::EncodeSet::name)
            : url::encode_sets.front();
    rules = {.literal = set.literal | options.characters("safe"),
             .space_as_plus = set.space_as_plus,
             .lower = options.has("lower")};
  }
  rules.charset = options.charset("charset");
  // https://encoding.spec.whatwg.org/#get-an-output-encoding
  if (rules.charset && rules.charset->is_utf16() && !options.has("dotnet"))
    rules.charset = &charset::utf8();
  return one_pass(url::make_encoder(rules));
}

}  // namespace

// Weak while its definition moves beside the encoder.
[[gnu::weak]] FilterType url_encode_type() {
  std::vector<std::string> sets;
  sets.reserve(url::encode_sets.size());
  for (const url::EncodeSet& set : url::encode_sets) sets.emplace_back(set.name);
  return {
      .name = "url-encode",
      .help = "write percent escapes",
      .options =
          {
              {"set", "NAME", "which characters to escape; the default is component", sets},
              {"safe", "CHARS", "these ASCII characters stay literal too"},
              {"lower", "", "write hex digits in lower case"},
              {"charset", "LABEL", "convert from UTF-8 to this charset first"},
              {"dotnet", "", "do exactly as HttpUtility.UrlEncode"},
          },
      .make = make_url_encode,
      .escapes_any_byte = true,
  };
}

}  // namespace escpipe
