#include "engine/records/charset_guard.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/ascii.hpp"
#include "engine/records/ledger.hpp"
#include "engine/simd/utf8_validator.hpp"

namespace escpipe::records {
namespace {

std::size_t count_non_ascii(std::string_view text) {
  return text.size() - std::ranges::count_if(text, ascii::is_ascii);
}

}  // namespace

bool is_utf8(std::string_view text) {
  static const simd::Utf8Validator validator;
  return validator.is_valid(text);
}

CharsetGuard::CharsetGuard(const Traits& traits)
    : declared_(traits.output_charset == utf8_name ? "" : traits.output_charset) {}

void CharsetGuard::start_record() {
  record_has_other_ = false;
  other_bytes_ = 0;
}

void CharsetGuard::note_result(std::string_view value, std::string_view result) {
  const std::size_t non_ascii = count_non_ascii(result);
  if (!declared_.empty()) {
    // ISO-2022-JP and UTF-16 can do without bytes above 7F, but not without ESC or NUL.
    constexpr std::string_view marks("\x1B\0", 2);
    record_has_other_ |= non_ascii > 0 || result.find_first_of(marks) != std::string_view::npos;
    other_bytes_ += non_ascii;
  } else if (!is_utf8(result)) {
    // Escapes were decoded to bytes, and the text around them is still UTF-8.
    record_has_other_ = true;
    other_bytes_ += non_ascii - std::min(non_ascii, count_non_ascii(value));
  }
}

void CharsetGuard::check_record(const Splicer& record) {
  admit(count_non_ascii(record.spliced()) + count_non_ascii(record.rest()) > other_bytes_,
        record_has_other_);
}

void CharsetGuard::check_copied(std::string_view text) { admit(count_non_ascii(text) > 0, false); }

void CharsetGuard::admit(bool utf8, bool other) {
  utf8 |= output_has_utf8_;
  other |= output_has_other_;
  if (utf8 && other) {
    throw BadRecord({fmt::format("the output would hold both UTF-8, to which the input was "
                                 "converted, and values in {}",
                                 declared_.empty() ? "another charset" : declared_),
                     Problem::Kind::bad_value});
  }
  output_has_utf8_ = utf8;
  output_has_other_ = other;
}

}  // namespace escpipe::records
