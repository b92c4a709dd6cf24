#include "filters/catalogue/filter_types.hpp"
#include "filters/catalogue/option_reader.hpp"
#include "filters/charset/transcode.hpp"

namespace escpipe {
namespace {

FilterType::Passes make_transcode(const Options& given, const Constraints& /*constraints*/) {
  const OptionReader options(given);
  const auto charset = [&](std::string_view name) -> const charset::Charset& {
    return options.has(name) ? *options.charset(name) : charset::utf8();
  };
  return one_pass(charset::make_transcoder(charset("from"), charset("to"), options.has("strict")));
}

}  // namespace

FilterType transcode_type() {
  return {
      .name = "transcode",
      .help = "convert text from one charset to another",
      .options =
          {
              {"from", "LABEL", "the charset of the input; the default is UTF-8"},
              {"to", "LABEL", "the charset of the output; the default is UTF-8"},
              {"strict", "", "invalid or unmappable text is an error"},
          },
      .make = make_transcode,
  };
}

}  // namespace escpipe
