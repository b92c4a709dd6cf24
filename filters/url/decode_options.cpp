// url-decode: its options, and the rules that they stand for.
#include "engine/core/ascii.hpp"
#include "filters/options/labelled_input.hpp"
#include "filters/options/later_reader.hpp"
#include "filters/options/option_reader.hpp"
#include "filters/url/auto_decoder.hpp"
#include "filters/url/encode_sets.hpp"
#include "filters/url/url_decoder.hpp"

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
  const bool must_be_text = constraints.output_must_be_utf8 || constraints.keep_noncharacters;
  const bool keeps =
      options.has("keep-invalid") || options.has("readable") || (must_be_text && !has_charset);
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
      .readable = options.has("readable"),
      .keep_noncharacters = constraints.keep_noncharacters,
      .charset = guesses_charset(options) ? nullptr : options.charset("charset"),
      .dialect = dotnet ? charset::Dialect::dotnet : charset::Dialect::whatwg,
      .on_invalid = on_invalid(options, constraints),
      .literals_are_utf8 = dotnet || constraints.input_is_utf8,
  };
  if (rules.readable) rules.keep = rules.keep | (ascii::all - url::literal_in::rfc3986);
  rules.plus = (dotnet || options.has("plus")) && !rules.keep.contains(' ');
  if (!rules.charset && (dotnet || rules.on_invalid == OnInvalid::keep)) {
    rules.charset = &charset::utf8();
  }
  return rules;
}

/// Text is left for the last pass, which must see how its bytes were written.
url::DecodeRules for_earlier_pass(url::DecodeRules rules, bool reads_text) {
  if (reads_text) rules.keep = rules.keep | ascii::non_ascii;
  rules.charset = nullptr;
  return rules;
}

/// Text labelled with another charset than the escapes' is converted first, or the output would
/// hold both. Where escapes are only bytes, any charset that spells them as ASCII does will do.
bool converts_first(const OptionReader& options, const Constraints& constraints) {
  const charset::Charset* const labelled = legacy_charset(constraints);
  if (!labelled) return false;
  if (!labelled->is_ascii_compatible() || guesses_charset(options)) return true;
  const url::DecodeRules rules = decode_rules(options, constraints);
  if (rules.dialect == charset::Dialect::dotnet) return true;
  return rules.charset ? rules.charset != labelled : rules.unicode;
}

/// Where bytes are written for a later stage to read, only whole characters of it stay encoded.
url::DecodeRules for_last_pass(url::DecodeRules rules, const Constraints& constraints) {
  const std::optional<LaterReader> reader = LaterReader::of(constraints);
  if (rules.charset || !reader || !reader->charset()) return rules;
  rules.charset = reader->charset();
  rules.writes_bytes = true;
  rules.literals_are_utf8 = false;
  return rules;
}

std::unique_ptr<Filter> make_pass(url::DecodeRules rules) {
  // UTF-8 passes through its own decoder unchanged, and faster than past it.
  if (rules.charset && rules.charset->is_utf8()) rules.literals_are_utf8 = false;
  return url::make_decoder(rules);
}

FilterType::Passes make_url_decode(const Options& given, Constraints constraints) {
  const OptionReader options(given);
  FilterType::Passes passes;
  if (converts_first(options, constraints)) {
    passes = conversion_to_utf8(constraints);
    constraints.input_is_utf8 = true;
  }

  const bool guesses = guesses_charset(options);
  url::DecodeRules rules = decode_rules(options, constraints);
  for (std::size_t pass = 1; pass < options.passes(); ++pass, rules.plus = false) {
    passes.push_back(make_pass(for_earlier_pass(rules, guesses || rules.charset)));
  }
  passes.push_back(guesses ? url::make_auto_decoder(rules, constraints.whole_values)
                           : make_pass(for_last_pass(rules, constraints)));
  return passes;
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
               "read the bytes in this charset and write UTF-8; auto obeys a hint such as ie=gbk, "
               "or chooses among UTF-8, Shift_JIS and EUC-JP"},
              {"keep-invalid", "", "bytes that are not valid text stay as they were written"},
              {"readable", "", "decode only what leaves the URL meaning the same"},
              {"keep", "CHARS", "these ASCII characters stay encoded"},
              {"unicode", "", "also decode %uXXXX"},
              {"strict", "", "a malformed escape or invalid text is an error"},
              {"repeat", "N", "make N passes, 1 to 8"},
              {"dotnet", "", "do exactly as HttpUtility.UrlDecode"},
          },
      .make = make_url_decode,
      .input_charset_option = "charset",
  };
}

}  // namespace escpipe
