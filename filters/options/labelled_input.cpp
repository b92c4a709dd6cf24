#include "filters/options/labelled_input.hpp"

#include "filters/charset/transcode.hpp"

namespace escpipe {

const charset::Charset* legacy_charset(const Constraints& constraints) {
  if (constraints.input_is_utf8 || constraints.charset.empty()) return nullptr;
  const charset::Charset* const labelled = charset::find_charset(constraints.charset);
  return labelled && !labelled->is_utf8() ? labelled : nullptr;
}

FilterType::Passes conversion_to_utf8(const Constraints& constraints) {
  const charset::Charset* const labelled = legacy_charset(constraints);
  if (!labelled) return {};
  return one_pass(charset::make_transcoder(*labelled, charset::utf8(), /*strict=*/false));
}

}  // namespace escpipe
