// Shift_JIS and EUC-JP, by the standard's rules and by those of .NET's code pages 932 and 51932.
#include "filters/charset/families.hpp"

namespace escpipe::charset {
namespace {

/// Both code pages give these single bytes private-use characters.
constexpr char32_t dotnet_a0 = 0xF8F0;
constexpr char32_t dotnet_fd = 0xF8F1;
constexpr char32_t dotnet_ff = 0xF8F3;

struct ShiftJis {
  static constexpr const DoubleByteTables& tables = tables::shift_jis;

  static bool is_lead(unsigned byte) {
    return within(byte, 0x81, 0x9F) || within(byte, 0xE0, 0xFC);
  }

  /// https://encoding.spec.whatwg.org/#shift_jis-decoder
  static Character read(Decoder::Context& /*context*/, std::string_view bytes, bool last) {
    const unsigned first = byte_at(bytes, 0);
    if (is_lead(first)) return read_pair(tables.characters, bytes, last);
    if (first <= 0x80) return Character::of(first, 1);
    if (within(first, 0xA1, 0xDF)) return Character::of(first_half_width + first - 0xA1, 1);
    return Character::error(1);
  }

  /// What is written beyond the table. Only .NET writes the private-use rows, F040 to F9FC.
  static ShortText write_extra(char32_t c, Dialect dialect) {
    if (c == 0x80) return bytes_of(0x80);
    if (dialect != Dialect::dotnet) return {};
    if (c == dotnet_a0) return bytes_of(0xA0);
    if (within(c, dotnet_fd, dotnet_ff)) return bytes_of(0xFD + c - dotnet_fd);
    if (!within(c, 0xE000, 0xE757)) return {};
    constexpr unsigned trails = 188;
    const unsigned trail = (c - 0xE000) % trails;
    return bytes_of((0xF0 + (c - 0xE000) / trails) << 8 | (trail + (trail < 0x3F ? 0x40 : 0x41)));
  }
};

struct EucJp {
  static constexpr const DoubleByteTables& tables = tables::euc_jp;

  /// Of a pair. 8F leads three bytes, and .NET does not know it.
  static bool is_lead(unsigned byte) { return byte == 0x8E || within(byte, 0xA1, 0xFE); }

  /// https://encoding.spec.whatwg.org/#euc-jp-decoder
  static Character read(Decoder::Context& /*context*/, std::string_view bytes, bool last) {
    const unsigned first = byte_at(bytes, 0);
    if (is_lead(first)) return read_pair(tables.characters, bytes, last);
    if (first < 0x80) return Character::of(first, 1);
    if (first != 0x8F) return Character::error(1);
    if (bytes.size() >= 2 && !within(byte_at(bytes, 1), 0xA1, 0xFE)) return bad_sequence(bytes, 2);
    return read_pair(tables::jis0212, bytes, last, 3);
  }

  static ShortText write_extra(char32_t c, Dialect dialect) {
    if (dialect != Dialect::dotnet) return {};
    return bytes_of(c == 0x80 ? 0x80 : c == dotnet_a0 ? 0xA0 : c == dotnet_ff ? 0xFF : 0);
  }
};

/// The code pages read valid pairs as the standard does. But a lead always takes the next byte with
/// it, an error is U+30FB, and a few single bytes are private-use characters.
template <class Standard>
Character read_code_page(Decoder::Context& context, std::string_view bytes, bool last) {
  const unsigned first = byte_at(bytes, 0);
  const bool is_lead = Standard::is_lead(first);
  if (!is_lead) {
    if (first == 0x80) return Character::of(0x80, 1);
    if (first == 0xA0) return Character::of(dotnet_a0, 1);
    if (first >= 0xFD) return Character::of(dotnet_fd + first - 0xFD, 1);
  }
  const std::string_view sequence = bytes.substr(0, is_lead ? 2 : 1);
  const Character character = Standard::read(context, sequence, last || !is_lead);
  if (character.kind != Character::invalid) return character;
  return {Character::invalid, static_cast<std::uint8_t>(sequence.size()), 0, U'・'};
}

/// What both code pages write in place of a character. U+FFFD marks those that they lack.
char32_t dotnet_substitute(char32_t c) {
  constexpr std::u16string_view from_a1 =
      u"!￠￡�\\|§¨ca≪￢-R￣°±23´μ¶・，1o≫����"
      u"AAAAAAACEEEEIIIIDNOOOOO×OUUUUYTsaaaaaaaceeeeiiiidnooooo÷ouuuuyty";
  static_assert(from_a1.size() == 0x100 - 0xA1);
  if (within(c, 0xA1, 0xFF)) return from_a1[c - 0xA1];
  return c == U'ゔ' ? U'ヴ' : c;
}

/// https://encoding.spec.whatwg.org/#shift_jis-encoder and #euc-jp-encoder
char32_t substitute(char32_t c, Dialect dialect) {
  if (dialect == Dialect::dotnet) return dotnet_substitute(c);
  return c == U'¥' ? U'\\' : c == U'‾' ? U'~' : jis_substitute(c, dialect);
}

template <class Standard>
Decoder japanese_decoder(Dialect dialect) {
  if (dialect == Dialect::dotnet) return pair_decoder<read_code_page<Standard>>(Standard::tables);
  return pair_decoder<Standard::read>(Standard::tables);
}

template <class Standard>
std::unique_ptr<Encoder> make_japanese_encoder(Dialect dialect) {
  return table_encoder(Standard::tables.codes, [dialect](char32_t c) {
    const ShortText bytes = write_code(Standard::tables.codes, substitute(c, dialect));
    return bytes.empty() ? Standard::write_extra(c, dialect) : bytes;
  });
}

}  // namespace

char32_t jis_substitute(char32_t c, Dialect dialect) {
  if (c == U'\u2212') return U'\uFF0D';  // minus sign
  if (dialect != Dialect::jis_variants) return c;
  // JIS, macOS and Unix give these six codes the first characters; Windows and the standard, the
  // second.
  switch (c) {
    case U'\u301C': return U'\uFF5E';  // wave dash
    case U'\u2016': return U'\u2225';  // double vertical line
    case U'\u2014': return U'\u2015';  // em dash
    case U'¢': return U'￠';
    case U'£': return U'￡';
    case U'¬': return U'￢';
    default: return c;
  }
}

Decoder shift_jis_decoder(Dialect dialect) { return japanese_decoder<ShiftJis>(dialect); }

Decoder euc_jp_decoder(Dialect dialect) { return japanese_decoder<EucJp>(dialect); }

std::unique_ptr<Encoder> make_shift_jis_encoder(Dialect dialect) {
  return make_japanese_encoder<ShiftJis>(dialect);
}

std::unique_ptr<Encoder> make_euc_jp_encoder(Dialect dialect) {
  return make_japanese_encoder<EucJp>(dialect);
}

}  // namespace escpipe::charset
