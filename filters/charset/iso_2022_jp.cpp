// ISO-2022-JP, the one charset with state: escape sequences shift among four sets of characters.
#include <cstring>
#include <optional>
#include <utility>

#include "filters/charset/families.hpp"

namespace escpipe::charset {
namespace {

using Set = Decoder::Shifts::Set;

constexpr char escape = '\x1B';

/// A pair of JIS X 0208 is that of EUC-JP without these bits.
constexpr std::uint32_t high_bits = 0x8080;

/// Shift out, shift in and escape, which as text could change the state of a later reader.
constexpr bool is_shifting_control(char32_t c) { return c == 0x0E || c == 0x0F || c == escape; }

/// Copies eight bytes if they are ASCII, and none is a shifting control.
Progress copy_plain_word(std::string_view bytes, char* out) {
  if (bytes.size() < 8) return {};
  const std::uint64_t word = load_word(bytes.data());
  // Subtracting sets the top bit of a byte that is zero.
  const std::uint64_t shifts = ((word & ~each_byte(1)) ^ each_byte(0x0E)) - each_byte(1);
  const std::uint64_t escapes = (word ^ each_byte(escape)) - each_byte(1);
  if (((word | shifts | escapes) & each_byte(0x80)) != 0) return {};
  std::memcpy(out, &word, sizeof word);
  return {8, 8};
}

std::optional<Set> set_named(std::string_view sequence) {
  if (sequence == "(B") return Set::ascii;
  if (sequence == "(J") return Set::roman;
  if (sequence == "(I") return Set::katakana;
  if (sequence == "$@" || sequence == "$B") return Set::jis0208;
  return std::nullopt;
}

Character read_escape(Set& set, std::string_view bytes, bool last) {
  const std::string_view sequence = bytes.substr(1, 2);
  if (sequence.empty() || sequence == "$" || sequence == "(") return Character::cut_off(1, last);
  const std::optional<Set> named = set_named(sequence);
  if (!named) return Character::error(1);
  set = *named;
  return {Character::shift, 3};
}

Character read_jis0208(std::string_view bytes, bool last) {
  if (!within(byte_at(bytes, 0), 0x21, 0x7E)) return Character::error(1);
  if (bytes.size() < 2) return Character::cut_off(1, last);
  if (bytes[1] == escape) return Character::error(1);
  // Flipping the bits takes a non-ASCII trail byte out of the table.
  const char32_t found = tables::euc_jp.characters[pair_at(bytes.data()) ^ high_bits];
  return found != 0 ? Character::of(found, 2) : Character::error(2);
}

Character read_text(Set set, std::string_view bytes, bool last) {
  if (set == Set::jis0208) return read_jis0208(bytes, last);
  const unsigned byte = byte_at(bytes, 0);
  if (set == Set::katakana) {
    return within(byte, 0x21, 0x5F) ? Character::of(first_half_width + byte - 0x21, 1)
                                    : Character::error(1);
  }
  if (byte >= 0x80 || is_shifting_control(byte)) return Character::error(1);
  if (set == Set::ascii) return Character::of(byte, 1);
  return Character::of(byte == '\\' ? U'¥' : byte == '~' ? U'‾' : byte, 1);
}

/// https://encoding.spec.whatwg.org/#iso-2022-jp-decoder
Character read_iso_2022_jp(Decoder::Context& context, std::string_view bytes, bool last) {
  auto& [set, just_shifted] = context.shifts;
  const Character character =
      bytes.front() == escape ? read_escape(set, bytes, last) : read_text(set, bytes, last);
  if (character.kind == Character::incomplete) return character;
  // Two shifts in a row are an error, since they could hide markup from a filter.
  const bool shifts = character.kind == Character::shift;
  return std::exchange(just_shifted, shifts) && shifts ? Character::error(3) : character;
}

Progress take_ascii(Decoder::Context& context, std::string_view bytes, char* out) {
  const bool is_plain = context.shifts.set == Set::ascii && !context.shifts.just_shifted;
  return is_plain ? copy_plain_word(bytes, out) : Progress{};
}

/// https://encoding.spec.whatwg.org/#iso-2022-jp-encoder
class Iso2022JpEncoder final : public Encoder {
 public:
  explicit Iso2022JpEncoder(Dialect dialect) : dialect_(dialect) {}

  ShortText write(char32_t c) override {
    if (is_shifting_control(c)) return {};
    if (c < 0x80) {
      const bool stays_roman = set_ == Set::roman && c != '\\' && c != '~';
      return in_set(stays_roman ? Set::roman : Set::ascii, c, 1);
    }
    if (c == U'¥' || c == U'‾') return in_set(Set::roman, c == U'¥' ? '\\' : '~', 1);
    const char32_t full_width = is_half_width(c) ? tables::full_width_katakana[c - first_half_width]
                                                 : jis_substitute(c, dialect_);
    const std::uint32_t code = tables::euc_jp.codes[full_width] & ~high_bits;
    return code == 0 ? ShortText{} : in_set(Set::jis0208, code >> 8 | (code & 0xFF) << 8, 2);
  }

  Progress convert(std::string_view utf8, char* out) override {
    return encode_each(*this, utf8, out);
  }

  Progress take_ascii(std::string_view utf8, char* out) const {
    return set_ == Set::ascii ? copy_plain_word(utf8, out) : Progress{};
  }

  // JIS X 0201 Roman has all the characters of a reference, so it need not be left.
  Refusal refuse(char32_t c) override {
    return {set_ == Set::jis0208 ? unshift() : ShortText{},
            is_shifting_control(c) ? replacement_character : c};
  }

  ShortText unshift() override { return in_set(Set::ascii, 0, 0); }

 private:
  /// The low `size` bytes of `word`, after the shift to `set` if that is needed.
  ShortText in_set(Set set, std::uint64_t word, std::size_t size) {
    if (std::exchange(set_, set) == set) return ShortText::of_word(word, size);
    const std::uint64_t kind = set == Set::jis0208 ? u'$' : u'(';
    const std::uint64_t name = set == Set::roman ? u'J' : u'B';
    return ShortText::of_word(escape | kind << 8 | name << 16 | word << 24, 3 + size);
  }

  Dialect dialect_;
  Set set_ = Set::ascii;
};

}  // namespace

Decoder iso_2022_jp_decoder() { return plain_decoder<read_iso_2022_jp, take_ascii>(); }

std::unique_ptr<Encoder> make_iso_2022_jp_encoder(Dialect dialect) {
  return std::make_unique<Iso2022JpEncoder>(dialect);
}

}  // namespace escpipe::charset
