// Unlike the other filters, transcode is not described beside its machine: options are read with
// the help of filters/charset, which therefore reads none.

#include <string>

#include <escpipe/catalogue.hpp>

#include "filters/charset/transcode.hpp"
#include "filters/options/labelled_input.hpp"
#include "filters/options/option_reader.hpp"

namespace escpipe::charset {
namespace {

const Charset& source_charset(const OptionReader& options, const Constraints& constraints) {
  const Charset* const named = options.charset("from");
  // Text that has been converted already leaves `from` nothing to do.
  if (named && !constraints.input_is_utf8) return *named;
  const Charset* const labelled = legacy_charset(constraints);
  return labelled ? *labelled : utf8();
}

FilterType::Passes make_transcode(const Options& given, const Constraints& constraints) {
  const OptionReader options(given);
  return one_pass(
      make_transcoder(source_charset(options, constraints),
                      options.has("to") ? *options.charset("to") : utf8(), options.has("strict"),
                      options.has("jis-variants") ? Dialect::jis_variants : Dialect::whatwg));
}

}  // namespace
}  // namespace escpipe::charset

namespace escpipe {

FilterType transcode_type() {
  return {
      .name = "transcode",
      .help = "convert text from one charset to another",
      .options =
          {
              {"from", "LABEL",
               "the charset of the input; the default is what is known of it, or UTF-8"},
              {"to", "LABEL", "the charset of the output; the default is UTF-8"},
              {"strict", "", "invalid or unmappable text is an error"},
              {"jis-variants", "", std::string(charset::jis_variants_help)},
          },
      .make = charset::make_transcode,
      .input_charset_option = "from",
  };
}

}  // namespace escpipe
