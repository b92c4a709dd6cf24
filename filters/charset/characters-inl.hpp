// The loop of every kernel that rewrites some characters and copies the bytes between them.
// Included once for each Highway target.
#if defined(ESCPIPE_CHARSET_CHARACTERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESCPIPE_CHARSET_CHARACTERS_INL
#undef ESCPIPE_CHARSET_CHARACTERS_INL
#else
#define ESCPIPE_CHARSET_CHARACTERS_INL
#endif

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <escpipe/codec.hpp>

#include "engine/simd/bytes-inl.hpp"
#include "filters/charset/utf8.hpp"

/// For the lambdas given to this file's loops, which g++ would otherwise call for each character.
#define ESCPIPE_INLINED HWY_ATTR __attribute__((always_inline))

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::charset::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// The bytes whose characters are found together, as the bits of one word.
inline constexpr std::size_t span_size = 64;

/// Takes `in` a span at a time. Its last span may begin at its last byte, and reads 128 bytes.
///
/// `find(span)` gives a bit for the first byte of each character to rewrite. A span always begins
/// between characters. `rewrite(from, to)` moves both past one character, or else returns false,
/// which ends the call. Since it stops there, `find` need only be right up to the first fault.
template <class Find, class Rewrite>
HWY_INLINE Progress rewrite_characters(std::string_view in, char* const out, const Find& find,
                                       const Rewrite& rewrite) {
  // Copying this much before every character is cheaper than asking whether there is a gap.
  constexpr std::size_t short_gap = 16;

  const char* from = in.data();
  const char* const end = from + in.size();
  char* to = out;
  while (from < end) {
    const char* const span = from;
    for (std::uint64_t starts = find(span); starts != 0; starts &= starts - 1) {
      const char* const start = span + lowest_bit(starts);
      const auto gap = static_cast<std::size_t>(start - from);
      std::memcpy(to, from, short_gap);
      if (HWY_UNLIKELY(gap > short_gap)) copy<span_size>(from, to);
      from = start;
      to += gap;
      if (HWY_UNLIKELY(!rewrite(from, to))) return Progress::between(in.data(), from, out, to, 0);
    }
    // The last character may end beyond the span.
    const char* const last_gap = std::min(from, span + span_size);
    copy<span_size>(last_gap, to);
    to += span + span_size - last_gap;
    from = std::max(from, span + span_size);
  }
  return Progress::between(in.data(), from, out, to, 0);
}

HWY_INLINE std::uint64_t non_ascii_bits(const char* span) {
  return bits_where<span_size>(span, [](Bytes bytes) HWY_ATTR { return is_non_ascii(bytes); });
}

/// The non-ASCII bytes that no UTF-8 lead before them lays claim to.
HWY_INLINE std::uint64_t utf8_start_bits(const char* span) {
  const std::uint64_t high = non_ascii_bits(span);
  if (high == 0) return 0;
  const auto leads_from = [span](std::uint8_t first) HWY_ATTR {
    return bits_where<span_size>(
        span, [first](Bytes bytes) HWY_ATTR { return is_between(bytes, first, 0xFF); });
  };
  return high & ~(leads_from(0xC0) << 1 | leads_from(0xE0) << 2 | leads_from(0xF0) << 3);
}

/// Moves `from` past the non-ASCII character there, if that is valid and `take(code_point)` is
/// true. Reads four bytes. The two common lengths have short cuts, in which the step is a constant.
template <class Take>
HWY_INLINE bool with_utf8_character(const char*& from, const Take& take) {
  const auto advance = [&](char32_t code_point, std::size_t length) ESCPIPE_INLINED {
    const bool taken = take(code_point);
    if (taken) from += length;
    return taken;
  };
  std::uint32_t word = 0;
  std::memcpy(&word, from, sizeof word);
  if (HWY_LIKELY((word & 0xC0C0F0) == 0x8080E0)) {
    const char32_t c = (word & 0x0F) << 12 | (word >> 2 & 0xFC0) | (word >> 16 & 0x3F);
    if (HWY_LIKELY(c >= 0x800 && !is_surrogate(c))) return advance(c, 3);
  } else if ((word & 0xC0E0) == 0x80C0 && (word & 0xFF) >= 0xC2) {
    return advance((word & 0x1F) << 6 | (word >> 8 & 0x3F), 2);
  }
  const Character character = read_utf8({from, sizeof word}, false);
  return character.kind == Character::valid && advance(character.code_point, character.length);
}

}  // namespace escpipe::charset::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
