#include <algorithm>

#include "engine/core/ascii.hpp"
#include "filters/catalogue/filter_types.hpp"
#include "filters/catalogue/option_reader.hpp"
#include "filters/url/auto_decoder.hpp"
#include "filters/url/encode_sets.hpp"
#include "filters/url/url_decoder.hpp"
#include "filters/url/url_encoder.hpp"

namespace escpipe {
namespace {

using OnInvalid = url::DecodeRules::OnInvalid;

bool guesses_charset(const OptionReader& options) {
  return ascii::equal_ignoring_case(options.value("charset"), "auto");
}

OnInvalid on_invalid(const OptionReader& options, const Constraints& constraints) {
  if (options.has("strict") && options.has("charset")) {
    if (!options.has("keep-invalid")) return OnInvalid::fail;
    throw UsageError("with a charset, 'strict' contradicts 'keep-invalid'");
  }
  const bool has_charset = options.has("charset") || options.has("dotnet");
  const bool keeps = options.has("keep-invalid") || options.has("readable") ||
                     (constraints.output_must_be_utf8 && !has_charset);
  return keeps ? OnInvalid::keep : OnInvalid::replace;
}

/// The rules of a single pass, or of the last.
url::DecodeRules decode_rules(const OptionReader& options, const Constraints& constraints) {
  options.combines_only("dotnet", {"charset"});
  const bool dotnet = options.has("dotnet");
  if (dotnet && guesses_charset(options)) throw UsageError("'dotnet' contradicts 'charset=auto'");

  url::DecodeRules rules{
      .unicode = dotnet || options.has("unicode"),
      .strict = options.has("strict"),
      .keep = (constraints.keep - ascii::non_ascii) | options.characters("keep"),
      .charset = guesses_charset(options) ? nullptr : options.charset("charset"),
      .dialect = dotnet ? charset::Dialect::dotnet : charset::Dialect::whatwg,
      .on_invalid = on_invalid(options, constraints),
      .literals_are_utf8 = dotnet || constraints.input_is_utf8,
      .readable = options.has("readable"),
  };
  rules.plus = (dotnet || options.has("plus")) && !rules.keep.contains(' ');
  if (rules.readable) rules.keep = rules.keep | (ascii::all - url::literal_in::rfc3986);
  if (!rules.charset && (dotnet || rules.on_invalid == OnInvalid::keep))
    rules.charset = &charset::utf8();
  return rules;
}

FilterType::Passes make_url_decode(const Options& given, const Constraints& constraints) {
  const OptionReader options(given);
  url::DecodeRules rules = decode_rules(options, constraints);
  const bool reads_text = rules.charset || guesses_charset(options);

  FilterType::Passes passes;
  while (passes.size() + 1 < options.passes()) {
    // Text is left for the last pass, which must see how its bytes were written.
    passes.push_back(
        url::make_decoder({.plus = rules.plus,
                           .unicode = rules.unicode,
                           .strict = rules.strict,
                           .keep = reads_text ? rules.keep | ascii::non_ascii : rules.keep}));
    rules.plus = false;
  }
  passes.push_back(guesses_charset(options)
                       ? url::make_auto_decoder(rules, constraints.whole_values)
                       : url::make_decoder(rules));
  return passes;
}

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

FilterType url_decode_type() {
  return {
      .name = "url-decode",
      .help = "decode percent escapes; a malformed % is copied",
      .options =
          {
              {"plus", "", "a literal + is a space, as in forms and query strings"},
              {"charset", "LABEL",
               "read the bytes in this charset and write UTF-8; auto chooses among UTF-8, "
               "Shift_JIS and EUC-JP"},
              {"keep-invalid", "", "bytes that are not valid text stay as they were written"},
              {"readable", "", "decode only what leaves the URL meaning the same"},
              {"keep", "CHARS", "these ASCII characters stay encoded"},
              {"unicode", "", "also decode %uXXXX"},
              {"strict", "", "a malformed escape or invalid text is an error"},
              {"repeat", "N", "make N passes, 1 to 8"},
              {"dotnet", "", "do exactly as HttpUtility.UrlDecode"},
          },
      .make = make_url_decode,
  };
}

FilterType url_encode_type() {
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
