#include "filters/charset/guess.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "filters/charset/japanese_model.hpp"

namespace escpipe::charset {
namespace {

/// What a byte costs as text in some other charset, in the model's bits.
constexpr double foreign_byte = 6.5;

/// A reading counts as Japanese unless it is this many bits more surprising than foreign text.
constexpr double benefit_of_doubt = 8;

}  // namespace

const Charset& charset_of(Guess guess) {
  if (guess == Guess::utf8) return utf8();
  return charset_for(guess == Guess::shift_jis ? "Shift_JIS" : "EUC-JP");
}

Guesser::Guesser() : shift_jis_(charset_of(Guess::shift_jis)), euc_jp_(charset_of(Guess::euc_jp)) {}

Guess Guesser::guess(std::string_view bytes) {
  if (utf8_.is_valid(bytes)) return Guess::utf8;
  constexpr double invalid = std::numeric_limits<double>::infinity();
  const double shift_jis = surprise(Guess::shift_jis, bytes).value_or(invalid);
  const double euc_jp = surprise(Guess::euc_jp, bytes).value_or(invalid);
  if (std::min(shift_jis, euc_jp) > benefit_of_doubt) return Guess::none;
  return shift_jis < euc_jp ? Guess::shift_jis : Guess::euc_jp;
}

bool Guesser::is_valid(Guess guess, std::string_view bytes) {
  return guess == Guess::utf8 ? utf8_.is_valid(bytes) : surprise(guess, bytes).has_value();
}

std::optional<double> Guesser::surprise(Guess guess, std::string_view bytes) {
  Decoder& decoder = guess == Guess::shift_jis ? shift_jis_ : euc_jp_;
  double bits = 0;
  char32_t before = 0;
  char32_t current = 0;
  for (;;) {
    const Character next = bytes.empty() ? Character::of(0, 0) : decoder.read(bytes, true);
    if (next.kind != Character::valid) return std::nullopt;
    if (current >= 0x80) bits += japanese_bits(before, current, next.code_point);
    if (bytes.empty()) return bits;
    if (next.code_point >= 0x80) bits -= foreign_byte * next.length;
    before = std::exchange(current, next.code_point);
    bytes.remove_prefix(next.length);
  }
}

}  // namespace escpipe::charset
