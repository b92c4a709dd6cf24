// GBK, gb18030 and Big5.
#include <algorithm>
#include <array>
#include <iterator>

#include "filters/charset/families.hpp"

namespace escpipe::charset {
namespace {

using tables::Gb18030Range;

/// The one four-byte sequence that is in no range.
constexpr Gb18030Range lone_sequence{7457, 0xE7C7};

/// The range that `value` is in, by one of its two members.
template <class Value>
const Gb18030Range& range_of(Value value, Value Gb18030Range::* member) {
  if (value == lone_sequence.*member) return lone_sequence;
  return *std::prev(std::ranges::upper_bound(tables::gb18030_ranges, value, {}, member));
}

/// A lead, a digit, a lead and a digit. Where that shape breaks, only the first byte is lost.
Character read_four_bytes(std::string_view bytes, bool last) {
  if (bytes.size() < 3) return Character::cut_off(2, last);
  if (!within(byte_at(bytes, 2), 0x81, 0xFE)) return Character::error(1);
  if (bytes.size() < 4) return Character::cut_off(3, last);
  if (!ascii::is_digit(bytes[3])) return Character::error(1);

  const auto half = [bytes](std::size_t at) {
    return (byte_at(bytes, at) - 0x81) * 10 + ascii::digit_value(bytes[at + 1]);
  };
  // https://encoding.spec.whatwg.org/#index-gb18030-ranges-code-point
  const std::uint32_t pointer = half(0) * 1260 + half(2);
  if (pointer > 39419 && !within(pointer, 189000, 1237575)) return Character::error(4);
  const Gb18030Range& range = range_of(pointer, &Gb18030Range::pointer);
  return Character::of(range.code_point + pointer - range.pointer, 4);
}

ShortText write_four_bytes(char32_t c) {
  const Gb18030Range& range = range_of(c, &Gb18030Range::code_point);
  const std::uint32_t pointer = range.pointer + c - range.code_point;
  const auto half = [](std::uint32_t part) { return (0x81 + part / 10) | ('0' + part % 10) << 8; };
  return ShortText::of_word(half(pointer / 1260) | half(pointer % 1260) << 16, 4);
}

/// https://encoding.spec.whatwg.org/#gb18030-decoder, which is GBK's too.
Character read_gb18030(Decoder::Context& context, std::string_view bytes, bool last) {
  const unsigned first = byte_at(bytes, 0);
  if (first == 0x80) return Character::of(U'€', 1);
  const bool is_long = within(first, 0x81, 0xFE) && bytes.size() >= 2 && ascii::is_digit(bytes[1]);
  return is_long ? read_four_bytes(bytes, last) : read_double_byte(context, bytes, last);
}

/// GB18030-2022 gave these codes real characters. The private-use ones that they had still encode.
ShortText write_former_private_use(char32_t c) {
  constexpr std::u16string_view characters =
      u"\uE78D\uE78E\uE78F\uE790\uE791\uE792\uE793\uE794\uE795\uE796"
      u"\uE81E\uE826\uE82B\uE82C\uE832\uE843\uE854\uE864";
  constexpr std::array<std::uint16_t, characters.size()> codes{
      0xA6D9, 0xA6DA, 0xA6DB, 0xA6DC, 0xA6DD, 0xA6DE, 0xA6DF, 0xA6EC, 0xA6ED,
      0xA6F3, 0xFE59, 0xFE61, 0xFE66, 0xFE67, 0xFE6D, 0xFE7E, 0xFE90, 0xFEA0};
  const auto* const found = std::ranges::find(characters, c);
  return found == characters.end() ? ShortText{} : bytes_of(codes[found - characters.begin()]);
}

/// https://encoding.spec.whatwg.org/#big5-decoder
Character read_big5(Decoder::Context& context, std::string_view bytes, bool last) {
  const Character character = read_double_byte(context, bytes, last);
  if (character.kind != Character::invalid || bytes.size() < 2) return character;
  switch (const std::uint32_t pair = pair_at(bytes.data())) {
    case 0x8862: return {Character::valid, 2, u'\u0304', U'Ê'};
    case 0x8864: return {Character::valid, 2, u'\u030C', U'Ê'};
    case 0x88A3: return {Character::valid, 2, u'\u0304', U'ê'};
    case 0x88A5: return {Character::valid, 2, u'\u030C', U'ê'};
    default:
      const char32_t offset = tables::big5_plane_2[pair];
      return offset != 0 ? Character::of(0x20000 + offset, 2) : character;
  }
}

}  // namespace

Decoder gb18030_decoder() { return pair_decoder<read_gb18030>(tables::gbk); }

Decoder big5_decoder() { return pair_decoder<read_big5>(tables::big5); }

// https://encoding.spec.whatwg.org/#gb18030-encoder, for both.
std::unique_ptr<Encoder> make_gbk_encoder() {
  return table_encoder(tables::gbk.codes, [](char32_t c) {
    return c == U'€' ? bytes_of(0x80) : write_former_private_use(c);
  });
}

std::unique_ptr<Encoder> make_gb18030_encoder() {
  return table_encoder(tables::gbk.codes, [](char32_t c) {
    if (c == U'€') return bytes_of(0xA2E3);
    if (c == 0xE5E5) return ShortText{};  // its code, A3A0, is read as U+3000
    const ShortText pair = write_former_private_use(c);
    return pair.empty() ? write_four_bytes(c) : pair;
  });
}

}  // namespace escpipe::charset
