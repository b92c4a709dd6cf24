// The coders of each family of charsets, and the rules that the families share. No packaged
// converter follows the Encoding Standard exactly, so these are our own.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <string_view>

#include "engine/core/ascii.hpp"
#include "filters/charset/adapters.hpp"
#include "filters/charset/coder.hpp"
#include "filters/charset/tables.hpp"

namespace escpipe::charset {

Decoder utf8_decoder();
Decoder utf16_decoder(std::endian order);
Decoder shift_jis_decoder(Dialect dialect);
Decoder euc_jp_decoder(Dialect dialect);
Decoder iso_2022_jp_decoder();
Decoder gb18030_decoder();
Decoder big5_decoder();

std::unique_ptr<Encoder> make_utf8_encoder();
std::unique_ptr<Encoder> make_utf16_encoder(std::endian order);
std::unique_ptr<Encoder> make_shift_jis_encoder(Dialect dialect);
std::unique_ptr<Encoder> make_euc_jp_encoder(Dialect dialect);
std::unique_ptr<Encoder> make_iso_2022_jp_encoder(Dialect dialect);
std::unique_ptr<Encoder> make_gbk_encoder();
std::unique_ptr<Encoder> make_gb18030_encoder();

/// The character that JIS X 0208 has in place of `c`, which it may lack. Not for `dotnet`.
char32_t jis_substitute(char32_t c, Dialect dialect);

constexpr bool within(unsigned byte, unsigned first, unsigned last) {
  return byte >= first && byte <= last;
}

inline unsigned byte_at(std::string_view bytes, std::size_t at) {
  return static_cast<std::uint8_t>(bytes[at]);
}

/// A bad sequence of `length` bytes gives its last byte back if that is ASCII.
inline Character bad_sequence(std::string_view bytes, std::size_t length) {
  return Character::error(ascii::is_ascii(bytes[length - 1]) ? length - 1 : length);
}

/// Reads a sequence of `length` bytes, whose last two are a code of `characters`.
template <class Table>
Character read_pair(const Table& characters, std::string_view bytes, bool last,
                    std::size_t length = 2) {
  if (bytes.size() < length) return Character::cut_off(bytes.size(), last);
  const char32_t found = characters[pair_at(&bytes[length - 2])];
  return found != 0 ? Character::of(found, length) : bad_sequence(bytes, length);
}

/// Reads ASCII, or a pair whose lead is 81 to FE. https://encoding.spec.whatwg.org/#euc-kr-decoder
inline Character read_double_byte(Decoder::Context& context, std::string_view bytes, bool last) {
  const unsigned lead = byte_at(bytes, 0);
  if (lead < 0x80) return Character::of(lead, 1);
  if (!within(lead, 0x81, 0xFE)) return Character::error(1);
  return read_pair(context.pairs.table(), bytes, last);
}

template <Decoder::Read Read>
Decoder pair_decoder(const DoubleByteTables& tables) {
  return table_decoder<Read, &Decoder::Context::pairs>(tables.characters);
}

}  // namespace escpipe::charset
