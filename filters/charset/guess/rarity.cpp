// All rarities here are in half bits, as the tables have them.
#include "filters/charset/guess/rarity.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "engine/core/ascii.hpp"
#include "filters/charset/paged_table.hpp"

namespace escpipe::charset {
namespace {

/// For Japanese by character, and for the others by pair of bytes.
using RarityTable = PagedTable<char>;

#include "filters/charset/generated/rarity.inc"

constexpr Score unmodelled_byte = 13;
/// Private use, and JIS X 0212.
constexpr Score unlisted_character = 48;
/// A pair that a neighbour's charset lacks.
constexpr Score unlisted_pair = 200;
/// Kanji up to this rare are common enough to stand alone beside a Latin word.
constexpr Score common_kanji = 28;
/// Added for a character where its kind seldom stands.
constexpr Score out_of_place = 16;

Score rarity_in(const RarityTable& table, std::uint32_t key, Score unlisted) {
  const Score listed = static_cast<std::uint8_t>(table[key]);
  return listed != 0 ? listed : unlisted;
}

bool is_one_of(std::u32string_view characters, char32_t c) {
  return characters.find(c) != characters.npos;
}

/// Whether a half-width kana can stand after `before`. EUC-JP misread as Shift_JIS soon breaks
/// this.
bool is_well_placed(char32_t before, char32_t kana) {
  if (kana == U'ﾞ') return is_one_of(U"ｳｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾊﾋﾌﾍﾎ", before);
  if (kana == U'ﾟ') return is_one_of(U"ﾊﾋﾌﾍﾎ", before);
  if (is_one_of(U"ｬｭｮ", kana)) return is_one_of(U"ｷｼﾁﾆﾋﾐﾘﾃﾌﾞﾟ", before);
  if (is_one_of(U"ｧｨｩｪｫ", kana)) return is_one_of(U"ｳｸｼﾁﾂﾃﾄﾌﾞ", before);
  if (is_one_of(U"ｯｰﾝ", kana))
    return before >= U'ｦ' && is_half_width(before) && before != U'ｯ' && before != kana;
  return before != U'ｯ' || !is_one_of(U"ｱｲｳｴｵﾅﾆﾇﾈﾉﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜｦ", kana);
}

/// Manuals have no half-width kana to count, so these figures come from how kana are used.
[[gnu::noinline]] Score half_width_rarity(char32_t before, char32_t kana, char32_t after) {
  Score rarity = 13;
  if (is_one_of(U"ｾｿﾈﾉﾎﾔﾕﾖﾜ", kana)) rarity = 15;
  if (is_one_of(U"ｰﾝﾞ", kana)) rarity = 7;
  if (is_one_of(U"ｯｬｭｮｱｲｶｷｸｺｼｽﾀﾃﾄﾊﾌﾏﾗﾘﾙﾚﾛﾟ", kana)) rarity = 10;
  if (kana <= U'ｦ' || is_one_of(U"ｩﾇ", kana)) rarity = 18;
  if (!is_well_placed(before, kana)) rarity += out_of_place;
  // Few writers use these at all, and then for whole words.
  if (!is_half_width(before)) rarity += is_half_width(after) ? 10 : 24;
  return rarity;
}

/// `next` is the byte after the character, or zero at the end.
Score full_width_rarity(char32_t before, char32_t c, std::uint8_t next) {
  const Score rarity = rarity_in(japanese_rarity, c, unlisted_character);
  if (before >= 0x80 || next >= 0x80) return rarity;
  // One character within a Latin word is far likelier an accent or a quote: "r\xE9sultat".
  const bool in_word = ascii::is_letter(before) || ascii::is_letter(next);
  const bool is_common_kanji = c >= 0x4E00 && c <= 0x9FFF && rarity <= common_kanji;
  return in_word && !is_common_kanji ? rarity + out_of_place : rarity;
}

}  // namespace

Score score_as_japanese(Decoder& decoder, const PairTable& pairs, std::string_view bytes) {
  Score score = 0;
  char32_t before = 0;
  while (!bytes.empty()) {
    if (ascii::is_ascii(bytes.front())) {
      before = static_cast<std::uint8_t>(bytes.front());
      bytes.remove_prefix(1);
      continue;
    }
    // The table has most characters, and saves the call to the decoder.
    char32_t c = bytes.size() >= 2 ? pairs[pair_at(bytes.data())] : 0;
    std::uint8_t length = 2;
    if (c == 0) [[unlikely]] {
      const Character character = decoder.read(bytes, true);
      if (character.kind != Character::valid) return impossible;
      c = character.code_point;
      length = character.length;
    }
    bytes.remove_prefix(length);
    if (is_half_width(c)) [[unlikely]] {
      const char32_t after = bytes.empty() ? 0 : decoder.read(bytes, true).code_point;
      score += half_width_rarity(before, c, after) - unmodelled_byte * length;
    } else if (c != before) {
      score += full_width_rarity(before, c, bytes.empty() ? 0 : bytes.front()) -
               unmodelled_byte * length;
    }
    before = c;
  }
  return score;
}

bool some_neighbour_beats(Score rival, std::string_view bytes) {
  // All three pair their bytes alike. The scores start as low as they could end, and only rise.
  const Score start = -unmodelled_byte * static_cast<Score>(bytes.size());
  Score gbk = start;
  Score big5 = start;
  Score euc_kr = start;
  Score unscored = 0;
  std::uint32_t before = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (ascii::is_ascii(bytes[at])) {
      unscored += unmodelled_byte;
      continue;
    }
    if (at + 1 == bytes.size()) return false;
    const std::uint32_t pair = pair_at(&bytes[at++]);
    if (std::exchange(before, pair) == pair) {
      unscored += 2 * unmodelled_byte;
      continue;
    }
    gbk += rarity_in(gbk_rarity, pair, unlisted_pair);
    big5 += rarity_in(big5_rarity, pair, unlisted_pair);
    euc_kr += rarity_in(euc_kr_rarity, pair, unlisted_pair);
    if (std::min({gbk, big5, euc_kr}) + unscored >= rival) return false;
  }
  return std::min({gbk, big5, euc_kr}) + unscored < rival;
}

}  // namespace escpipe::charset
