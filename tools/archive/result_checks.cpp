#include "tools/archive/result_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/records/charset_guard.hpp"

namespace escpipe::archive {

records::BadRecord in_field(std::string_view field, const records::BadRecord& bad) {
  return records::BadRecord({fmt::format("{}: {}", field, bad.problem.text), bad.problem.kind});
}

void refuse_rejected(const Pipeline& pipeline) {
  throw records::BadRecord(
      {pipeline.describe(pipeline.error()), records::Problem::Kind::bad_value});
}

void check_strictly(const Payload& payload, const PipelineFactory& make_pipeline) {
  const bool was_valid_utf8 = payload.text.data() == payload.bytes.data();
  if (was_valid_utf8 || payload.text.find("\uFFFD") == std::string_view::npos) return;

  Pipeline pipeline = make_pipeline(
      {.whole_values = true, .charset = payload.charset->name, .served_as = payload.served_as});
  std::array<char, Pipeline::default_link_size> discarded;
  Step step;
  for (std::string_view rest = payload.bytes; step.status != Status::done;) {
    step = pipeline.step(rest, discarded, true);
    rest.remove_prefix(step.consumed);
    if (step.status != Status::error) continue;
    if (pipeline.error().kind != ErrorKind::invalid_text) return;
    refuse_rejected(pipeline);
  }
}

bool is_ascii(std::string_view text) { return std::ranges::all_of(text, ascii::is_ascii); }

// A result in another charset can be valid UTF-8 too, as ISO-2022-JP always is.
void check_utf8(std::string_view result, const Traits& traits) {
  if (traits.preserves_utf8 &&
      (traits.output_charset.empty() || traits.output_charset == utf8_name)) {
    return;
  }
  const charset::Charset* const written = charset::find_charset(traits.output_charset);
  const bool is_other = written && !written->is_utf8() &&
                        (written->is_utf16() || !is_ascii(result) ||
                         (written->has_state() && result.find('\x1B') != std::string_view::npos));
  if (is_other || !records::is_utf8(result)) {
    throw records::BadRecord({"the result is not UTF-8", records::Problem::Kind::bad_value});
  }
}

std::optional<std::string_view> filter_text(std::string_view text, std::string_view field,
                                            records::Editor& editor) {
  std::optional<std::string_view> result;
  try {
    result = editor.filter_part({text}, [&] { return field; });
  } catch (const records::BadRecord&) {
    // The editor's message quotes the value, which says little of a whole page.
    refuse_rejected(editor.pipeline());
  }
  return result;
}

}  // namespace escpipe::archive
