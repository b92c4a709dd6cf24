// CJK text written as references is runs of "&#x3042;" or "&#12354;": eight bytes each, for three
// of UTF-8. This decodes a vector of them at once. Included once for each Highway target.
#if defined(ESCPIPE_HTML_NUMERIC_RUN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESCPIPE_HTML_NUMERIC_RUN_INL
#undef ESCPIPE_HTML_NUMERIC_RUN_INL
#else
#define ESCPIPE_HTML_NUMERIC_RUN_INL
#endif

#include "engine/simd/bytes-inl.hpp"
#include "filters/charset/short_text.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::html::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

inline constexpr std::size_t run_reference_size = 8;
inline constexpr std::size_t references_per_vector = lanes / run_reference_size;

using WordTag = hn::Repartition<std::uint64_t, ByteTag>;
using Words = hn::Vec<WordTag>;

/// Eight bytes, for each reference in a vector.
HWY_INLINE Bytes for_each_reference(const char (&pattern)[9]) {
  return hn::BitCast(byte_tag, hn::Set(WordTag(), load_word(pattern)));
}

/// Joins the digits in each word, the last in its seventh byte: in twos, then fours, then all.
template <std::uint32_t Base>
HWY_INLINE Words join_digits(Bytes digits) {
  const hn::Repartition<std::uint16_t, ByteTag> u16;
  const hn::Repartition<std::uint32_t, ByteTag> u32;
  const auto ones = hn::BitCast(u16, hn::ShiftLeft<8>(hn::BitCast(WordTag(), digits)));
  const auto twos =
      hn::BitCast(u32, (ones & hn::Set(u16, 0xFF)) * hn::Set(u16, Base) + hn::ShiftRight<8>(ones));
  const auto low_twos = hn::BitCast(u16, twos & hn::Set(u32, 0xFFFF));
  const auto fours =
      hn::BitCast(u32, low_twos * hn::Set(u16, Base * Base)) + hn::ShiftRight<16>(twos);
  const Words last_four = hn::ShiftRight<32>(hn::BitCast(WordTag(), fours));
  if constexpr (Base == 16) return last_four;
  return last_four + hn::MulEven(fours, hn::Set(u32, Base * Base * Base * Base));
}

/// Decodes the references of this form that the vector at `from` begins with, and returns how many.
template <std::uint32_t Base>
HWY_INLINE std::size_t decode_numeric_vector(const char* from, char* to) {
  const Bytes bytes = load(from);
  const Bytes lowest = for_each_reference(Base == 16 ? "&#x0000;" : "&#00000;");
  const Bytes highest = for_each_reference(Base == 16 ? "&#x9999;" : "&#99999;");
  Bytes digits = bytes - lowest;
  ByteMask fits = hn::Min(digits, highest - lowest) == digits;
  if constexpr (Base == 16) {
    const Bytes letters = (bytes | splat(0x20)) & for_each_reference("\0\0\0\xFF\xFF\xFF\xFF\0");
    const ByteMask is_letter = is_between(letters, 'a', 'f');
    digits = hn::IfThenElse(is_letter, letters - splat('a' - 10), digits);
    fits = hn::Or(fits, is_letter);
  }

  // The numbers that take three bytes and are no parse error.
  const Words numbers = join_digits<Base>(digits);
  const auto bytewise_within = [&](std::uint64_t first, std::uint64_t last) HWY_ATTR {
    const Bytes above_first =
        hn::BitCast(byte_tag, numbers) - hn::BitCast(byte_tag, hn::Set(WordTag(), first));
    const Bytes excess =
        hn::SaturatedSub(above_first, hn::BitCast(byte_tag, hn::Set(WordTag(), last - first)));
    return hn::BitCast(WordTag(), excess) == hn::Zero(WordTag());
  };
  const auto plain = hn::Or(bytewise_within(0x0800, 0xD7FF), bytewise_within(0xFE00, 0xFFFD));
  const Bytes accepted = hn::BitCast(byte_tag, hn::VecFromMask(WordTag(), plain));

  const Words utf8 = hn::Set(WordTag(), 0x8080E0) | hn::ShiftRight<12>(numbers) |
                     (hn::ShiftLeft<2>(numbers) & hn::Set(WordTag(), 0x3F00)) |
                     (hn::ShiftLeft<16>(numbers) & hn::Set(WordTag(), 0x3F0000));
  alignas(32) std::array<std::uint64_t, references_per_vector> texts;
  hn::Store(utf8, WordTag(), texts.data());
  for (std::size_t i = 0; i < texts.size(); ++i) std::memcpy(to + 3 * i, &texts[i], 4);

  return std::countr_one(bits_of(hn::And(fits, hn::MaskFromVec(accepted)))) / run_reference_size;
}

/// The same for a whole run, or up to `end`.
template <std::uint32_t Base>
HWY_INLINE std::size_t decode_numeric_run(const char* from, const char* end, char* to) {
  for (std::size_t count = 0;; count += references_per_vector) {
    const char* const next = from + run_reference_size * count;
    if (next >= end) return count;
    const std::size_t more = decode_numeric_vector<Base>(next, to + 3 * count);
    if (more < references_per_vector) return count + more;
  }
}

}  // namespace escpipe::html::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
