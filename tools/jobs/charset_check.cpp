#include "tools/jobs/charset_check.hpp"

#include <fmt/format.h>

#include <utility>

namespace escpipe::jobs {
namespace {

bool can_mix_charsets(const Settings& settings, const records::FormatType* format,
                      const Constraints& known) {
  if (settings.view == records::View::changes || (format && format->is_binary)) return false;
  const Traits traits = settings.catalogue->build(settings.pipeline, known).traits();
  const bool converts = !traits.output_charset.empty();
  if (converts && traits.output_charset != utf8_name) return false;
  if (known.input_is_utf8) {
    return !traits.preserves_utf8 && !(format && format->constraints.output_must_be_utf8);
  }
  // Of records, a pipeline converts only the selected values.
  return !settings.raw && (format || !converts);
}

}  // namespace

CharsetCheck::CharsetCheck(const Settings& settings, const records::FormatType* format,
                           const Constraints& known, bool in_place)
    : refuses_(in_place || (format && format->is_table)) {
  if (can_mix_charsets(settings, format, known)) census_.emplace(known.input_is_utf8);
}

std::optional<Notice> CharsetCheck::verdict() const {
  if (!census_) return std::nullopt;
  if (census_->has_spoilt_utf8()) {
    return Notice{.kind = Notice::Kind::escapes_not_utf8,
                  .message =
                      "the text was converted to UTF-8, but escapes in it were decoded to "
                      "bytes that are not",
                  .is_warning = true};
  }
  const std::optional<std::uint64_t> start = census_->start_of_other_charset();
  if (!start) return std::nullopt;
  Notice notice{.kind = Notice::Kind::two_charsets,
                .message = fmt::format("the text from byte {} on is not UTF-8, but the filters "
                                       "wrote UTF-8, so the result has two charsets",
                                       *start),
                .is_warning = !refuses_};
  if (refuses_) throw Failure(std::move(notice));
  return notice;
}

}  // namespace escpipe::jobs
