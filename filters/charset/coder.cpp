#include "filters/charset/coder.hpp"

#include <algorithm>

#include "filters/charset/adapters.hpp"
#include "filters/charset/families.hpp"

namespace escpipe::charset {
namespace {

const SingleByteTables& single_byte_tables(const Charset& charset) {
  const auto is_named = [&](const SingleByteTables& row) {
    return ascii::equal_ignoring_case(row.name, charset.name);
  };
  return *std::ranges::find_if(tables::single_byte, is_named);
}

/// https://encoding.spec.whatwg.org/#single-byte-decoder
Character read_single_byte(Decoder::Context& context, std::string_view bytes, bool /*last*/) {
  const unsigned byte = byte_at(bytes, 0);
  if (byte < 0x80) return Character::of(byte, 1);
  const char32_t found = context.bytes.table().upper_half[byte - 0x80];
  return found != 0 ? Character::of(found, 1) : Character::error(1);
}

Decoder single_byte_decoder(const SingleByteTables& tables) {
  return table_decoder<read_single_byte, &Decoder::Context::bytes>(tables.characters);
}

/// For the charsets whose tables say everything.
std::unique_ptr<Encoder> make_plain_encoder(const CodeTable& codes) {
  return table_encoder(codes, [](char32_t /*code_point*/) { return ShortText{}; });
}

Decoder decoder_for(const Charset& charset, Dialect dialect) {
  using enum Charset::Kind;
  switch (charset.kind) {
    case utf8: return utf8_decoder();
    case utf16le: return utf16_decoder(std::endian::little);
    case utf16be: return utf16_decoder(std::endian::big);
    case shift_jis: return shift_jis_decoder(dialect);
    case euc_jp: return euc_jp_decoder(dialect);
    case iso_2022_jp: return iso_2022_jp_decoder();
    case gbk:
    case gb18030: return gb18030_decoder();
    case big5: return big5_decoder();
    case euc_kr: return pair_decoder<read_double_byte>(tables::euc_kr);
    default: return single_byte_decoder(single_byte_tables(charset));
  }
}

}  // namespace

Decoder::Decoder(const Charset& charset, Dialect dialect)
    : Decoder(decoder_for(charset, dialect)) {}

std::unique_ptr<Encoder> make_encoder(const Charset& charset, Dialect dialect) {
  using enum Charset::Kind;
  switch (charset.kind) {
    case utf8: return make_utf8_encoder();
    case utf16le: return make_utf16_encoder(std::endian::little);
    case utf16be: return make_utf16_encoder(std::endian::big);
    case shift_jis: return make_shift_jis_encoder(dialect);
    case euc_jp: return make_euc_jp_encoder(dialect);
    case iso_2022_jp: return make_iso_2022_jp_encoder(dialect);
    case gbk: return make_gbk_encoder();
    case gb18030: return make_gb18030_encoder();
    case big5: return make_plain_encoder(tables::big5.codes);
    case euc_kr: return make_plain_encoder(tables::euc_kr.codes);
    default: return make_plain_encoder(single_byte_tables(charset).codes);
  }
}

}  // namespace escpipe::charset
