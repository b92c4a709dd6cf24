#include "engine/core/ascii.hpp"
#include "filters/catalogue/filter_types.hpp"
#include "filters/catalogue/option_reader.hpp"
#include "filters/html/html_decoder.hpp"
#include "filters/html/html_encoder.hpp"
#include "filters/page/markup.hpp"

namespace escpipe {
namespace {

FilterType::Passes make_html_decode(const Options& given, const Constraints& constraints) {
  const OptionReader options(given);
  options.combines_only("markup", {"strict", "semicolon"});
  options.combines_only("dotnet", {"keep", "repeat"});
  const html::ReferenceRules rules{
      .attribute = options.has("attribute"),
      .semicolon = options.has("semicolon"),
      .strict = options.has("strict"),
      .keep = (constraints.keep - ascii::non_ascii) | options.characters("keep"),
  };

  if (options.has("markup")) return one_pass(html::make_markup_decoder(rules));

  FilterType::Passes passes(options.passes());
  for (std::unique_ptr<Filter>& pass : passes) {
    pass =
        options.has("dotnet") ? html::make_dotnet_decoder(rules.keep) : html::make_decoder(rules);
  }
  return passes;
}

html::EncodeRules encode_rules(const OptionReader& options) {
  using enum html::EncodeRules::NonAscii;
  options.combines_only("dotnet", {"set"});
  const std::string_view set = options.value("set");
  if (options.has("dotnet")) {
    if (set == "text")
      throw UsageError("'dotnet' contradicts 'set=text'; it combines only with set=attribute");
    if (set == "attribute") return {.markup = ByteSet("&<\"'")};
    return {.markup = ByteSet("&<>\"'"), .non_ascii = dotnet};
  }

  // https://html.spec.whatwg.org/multipage/parsing.html#escapingString
  const std::string_view form = options.value("non-ascii");
  return {
      .markup = ByteSet(set == "text"        ? "&<>"
                        : set == "attribute" ? "&<>\""
                                             : "&<>\"'"),
      .no_break_space = !set.empty(),
      .non_ascii = form == "decimal" ? decimal
                   : form == "hex"   ? hex
                   : form == "named" ? named
                                     : literal,
  };
}

}  // namespace

FilterType html_decode_type() {
  return {
      .name = "html-decode",
      .help = "decode character references",
      .options =
          {
              {"attribute", "",
               "use the rule for attribute values, which leaves ?a=1&copy=2 intact"},
              {"semicolon", "", "a name counts only with its semicolon"},
              {"keep", "CHARS", "references to these ASCII characters stay"},
              {"markup", "", "for whole pages: decode only what leaves the same DOM"},
              {"strict", "", "a parse error in a reference is an error"},
              {"repeat", "N", "make N passes, 1 to 8"},
              {"dotnet", "", "do exactly as HttpUtility.HtmlDecode"},
          },
      .make = make_html_decode,
  };
}

FilterType html_encode_type() {
  return {
      .name = "html-encode",
      .help = "write character references for & < > \" '",
      .options =
          {
              {"set",
               "NAME",
               "escape as the HTML Standard serialises text or an attribute",
               {"text", "attribute"}},
              {"non-ascii",
               "FORM",
               "also write references for non-ASCII characters",
               {"decimal", "hex", "named"}},
              {"dotnet", "",
               "do exactly as HttpUtility.HtmlEncode, or with set=attribute HtmlAttributeEncode"},
          },
      .make =
          [](const Options& options, const Constraints& /*constraints*/) {
            return one_pass(html::make_encoder(encode_rules(OptionReader(options))));
          },
  };
}

}  // namespace escpipe
