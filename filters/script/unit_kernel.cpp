#include "filters/script/unit_kernel.hpp"

#include "engine/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/script/unit_kernel.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/escapes-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::script::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// An escape that begins before this place in a word ends within it, with the byte that ends it.
constexpr std::size_t last_start = word_bits - 8;

/// What the bytes of one word are, a bit for each.
struct Classes {
  std::uint64_t backslashes = 0;
  /// Hex digits: all, zeros, and those from 8 up.
  std::uint64_t digits = 0;
  std::uint64_t zeros = 0;
  std::uint64_t large = 0;
  /// Where the digits D8 to DF or FFF begin.
  std::uint64_t special = 0;

  /// Where four digits begin that spell a unit for the kernel, given those that count as a zero.
  std::uint64_t units(std::uint64_t first_digits, std::uint64_t first_zeros) const {
    const std::uint64_t ascii = first_zeros & zeros >> 1 & ~large >> 2;
    return first_digits & digits >> 1 & digits >> 2 & digits >> 3 & ~ascii & ~special;
  }
};

/// The escapes of one word that the kernel decodes.
struct Escapes {
  std::uint64_t backslashes;
  /// The first of the last four digits of each.
  std::uint64_t units;
  /// Their other bytes.
  std::uint64_t syntax;
};

struct JsSyntax {
  static HWY_INLINE Escapes find(const char* word, const Classes& classes) {
    const std::uint64_t letters =
        bits_where<word_bits>(word, [](Bytes bytes) HWY_ATTR { return bytes == splat('u'); });
    const std::uint64_t starts =
        classes.backslashes & letters >> 1 & classes.units(classes.digits, classes.zeros) >> 2;
    return {starts, starts << 2, starts | starts << 1};
  }
};

struct CssSyntax {
  static HWY_INLINE Escapes find(const char* word, const Classes& classes) {
    const std::uint64_t spaces =
        bits_where<word_bits>(word, [](Bytes bytes) HWY_ATTR { return bytes == splat(' '); });
    const std::uint64_t other_white_space = bits_where<word_bits>(
        word, [](Bytes bytes) HWY_ATTR { return is_between(bytes, '\t', '\r'); });
    // Before three digits, the backslash stands in for a zero.
    const std::uint64_t units =
        classes.units(classes.digits | classes.backslashes, classes.zeros | classes.backslashes) &
        ~other_white_space >> 4;
    const std::uint64_t whole = units & ~classes.digits >> 4;
    const std::uint64_t three = classes.backslashes & whole & ~classes.large >> 1;
    const std::uint64_t four = classes.backslashes & (whole & classes.digits) >> 1;
    const std::uint64_t six = classes.backslashes & classes.zeros >> 1 & classes.zeros >> 2 &
                              (units & classes.digits) >> 3;
    const std::uint64_t found = three | four << 1 | six << 3;
    return {three | four | six, found, four | six | six << 1 | six << 2 | (found << 4 & spaces)};
  }
};

HWY_INLINE Classes classify(const char* word) {
  Classes classes;
  for (std::size_t i = 0; i < word_bits; i += lanes) {
    const Bytes bytes = load(word + i);
    const Bytes value = hex_values(bytes);
    const Bytes next = hex_values(load(word + i + 1));
    const ByteMask surrogate = hn::And(value == splat(0xD), is_between(next, 8, 15));
    const ByteMask last_row = hn::And(hn::And(value == splat(0xF), next == splat(0xF)),
                                      (load(word + i + 2) | splat(0x20)) == splat('f'));
    classes.backslashes |= bits_of(bytes == splat('\\')) << i;
    classes.digits |= bits_of(is_between(value, 0, 15)) << i;
    classes.zeros |= bits_of(bytes == splat('0')) << i;
    classes.large |= bits_of(is_between(value, 8, 15)) << i;
    classes.special |= bits_of(hn::Or(surrogate, last_row)) << i;
  }
  return classes;
}

/// The three bytes of a unit's UTF-8 take the places of its first three digits, since each is made
/// of the digit in its own lane and the next. A unit of `two_bytes` begins at the second.
HWY_INLINE void spell_units(const char* word, std::uint64_t units, std::uint64_t two_bytes,
                            char* out) {
  for (std::size_t i = 0; i < word_bits; i += lanes) {
    const Bytes bytes = load(word + i);
    const Bytes value = hex_values(bytes);
    const Bytes next = hex_values(load(word + i + 1));
    const Bytes second = shifted<2>(value) | shifted<-2>(next) | splat(0x80) |
                         hn::IfThenElseZero(mask_of(two_bytes << 1 >> i), splat(0x40));
    const Bytes third = (shifted<4>(value) & splat(0x30)) | next | splat(0x80);
    Bytes spelled = hn::IfThenElse(mask_of(units >> i), value | splat(0xE0), bytes);
    spelled = hn::IfThenElse(mask_of(units << 1 >> i), second, spelled);
    store(hn::IfThenElse(mask_of(units << 2 >> i), third, spelled), out + i);
  }
}

/// Each word begins between escapes, and is taken up to the first backslash that it leaves alone.
template <class Syntax>
HWY_INLINE Progress decode_units(std::string_view in, char* const out) {
  Progress done;
  while (done.consumed + word_bits + 2 <= in.size()) {
    const char* const word = &in[done.consumed];
    const Classes classes = classify(word);
    if (classes.backslashes == 0) break;
    const Escapes escapes = Syntax::find(word, classes);
    const std::uint64_t left =
        classes.backslashes & ~(escapes.backslashes & ((std::uint64_t{1} << last_start) - 1));
    const std::uint64_t taken = ~left & (left - 1);
    const std::uint64_t two_bytes =
        escapes.units & (classes.zeros | classes.backslashes) & ~classes.large >> 1;

    alignas(32) std::array<char, word_bits> spelled;
    spell_units(word, escapes.units, two_bytes, spelled.data());
    const std::uint64_t kept = taken & ~(escapes.syntax | two_bytes | escapes.units << 3);
    store_only(spelled, kept, out + done.produced);
    const auto count = [](std::uint64_t bits) -> std::size_t { return std::popcount(bits); };
    done += {count(taken), count(kept), count(escapes.backslashes & taken)};
    if (count(taken) < last_start) break;
  }
  return done;
}

Progress decode_js_units(std::string_view in, char* out) { return decode_units<JsSyntax>(in, out); }

Progress decode_css_units(std::string_view in, char* out) {
  return decode_units<CssSyntax>(in, out);
}

}  // namespace escpipe::script::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::script {

UnitKernel choose_js_kernel() { return ESCPIPE_CHOOSE_KERNEL(UnitKernel, decode_js_units); }
UnitKernel choose_css_kernel() { return ESCPIPE_CHOOSE_KERNEL(UnitKernel, decode_css_units); }

}  // namespace escpipe::script
#endif
