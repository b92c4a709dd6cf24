#include "filters/options/later_reader.hpp"

#include "engine/core/ascii.hpp"

namespace escpipe {
namespace {

constexpr std::uint8_t first_trail_byte = 0x40;

/// For text in UTF-8 or in any double-byte charset.
std::size_t likely_length(std::string_view bytes, bool last) {
  const Character utf8 = read_utf8(bytes, last);
  if (utf8.kind != Character::invalid) return utf8.length;
  if (bytes.size() < 2) return last ? 1 : 0;
  const std::uint8_t first = bytes[0];
  const std::uint8_t second = bytes[1];
  // Shift_JIS has katakana of one byte, and no other charset has such a pair in common use.
  const bool is_katakana = first >= 0xA1 && first <= 0xDF && second >= 0x80 && second <= 0xA0;
  return is_katakana || second < first_trail_byte ? 1 : 2;
}

}  // namespace

std::optional<LaterReader> LaterReader::of(const Constraints& constraints) {
  const ByteSet others = ByteSet::range(0, first_trail_byte - 1) | ascii::non_ascii;
  if ((constraints.keep - others).empty()) return std::nullopt;
  if (ascii::equal_ignoring_case(constraints.read_as, "auto")) return LaterReader(nullptr);
  if (constraints.read_as.empty()) return std::nullopt;
  try {
    const charset::Charset& named = charset::charset_for(constraints.read_as);
    if (named.is_ascii_compatible() && !named.is_utf8() && !named.is_single_byte())
      return LaterReader(&named);
  } catch (const UsageError&) {
    // The stage that has the label reports it, under its own name.
    return std::nullopt;
  }
  return std::nullopt;
}

std::size_t LaterReader::length_of(std::string_view bytes, bool last) const {
  return decoder_ ? decoder_->read(bytes, last).length : likely_length(bytes, last);
}

}  // namespace escpipe
