#include "filters/charset/guess/guess.hpp"

#include <algorithm>

#include "filters/charset/guess/rarity.hpp"

namespace escpipe::charset {
namespace {

/// Japanese is what this is asked about most, so it may score this much worse than other text.
constexpr Score benefit_of_doubt = 16;

bool is_valid_in(const Charset& charset, std::string_view bytes) {
  Decoder decoder(charset);
  while (!bytes.empty()) {
    const Character character = decoder.read(bytes, true);
    if (character.kind == Character::invalid) return false;
    bytes.remove_prefix(character.length);
  }
  return true;
}

}  // namespace

const Charset* Guesser::guess(std::string_view bytes, const Charset* hint) {
  const bool is_utf8 = utf8_.is_valid(bytes);
  // Nearly any bytes are valid in a single-byte charset, so there validity says nothing.
  const bool outranked = hint && (hint->is_utf8() || (is_utf8 && hint->is_single_byte()));
  if (hint && !outranked && is_valid_in(*hint, bytes)) return hint;
  return is_utf8 ? &utf8() : guess_japanese(bytes);
}

const Charset* Guesser::guess_japanese(std::string_view bytes) {
  const Score shift_jis =
      score_as_japanese(shift_jis_decoder_, tables::shift_jis.characters, bytes);
  const Score euc_jp = score_as_japanese(euc_jp_decoder_, tables::euc_jp.characters, bytes);
  const Score japanese = std::min(shift_jis, euc_jp) - benefit_of_doubt;
  if (japanese > 0 || some_neighbour_beats(japanese, bytes)) return nullptr;
  return shift_jis < euc_jp ? &shift_jis_ : &euc_jp_;
}

}  // namespace escpipe::charset
