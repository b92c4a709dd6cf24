#include "engine/core/ascii.hpp"
#include "filters/charset/japanese.hpp"
#include "filters/charset/jis.hpp"
#include "filters/charset/reading_decoder.hpp"

namespace escpipe::charset {
namespace {

constexpr bool within(unsigned byte, unsigned first, unsigned last) {
  return byte >= first && byte <= last;
}

unsigned byte_at(std::string_view bytes, std::size_t at) {
  return static_cast<std::uint8_t>(bytes[at]);
}

/// A bad sequence of `length` bytes gives its last byte back if that is ASCII.
Character bad_sequence(std::string_view bytes, std::size_t length) {
  return Character::error(ascii::is_ascii(bytes[length - 1]) ? length - 1 : length);
}

Character look_up(std::u16string_view index, unsigned pointer, std::string_view bytes,
                  std::size_t length) {
  const char32_t found = index[pointer];
  return found == replacement_character ? bad_sequence(bytes, length)
                                        : Character::of(found, length);
}

/// https://encoding.spec.whatwg.org/#shift_jis-decoder
struct ShiftJis {
  static bool is_dotnet_lead(unsigned byte) { return is_lead(byte); }
  static bool is_lead(unsigned byte) {
    return within(byte, 0x81, 0x9F) || within(byte, 0xE0, 0xFC);
  }

  Character operator()(std::string_view bytes, bool last) const {
    const unsigned lead = byte_at(bytes, 0);
    if (!is_lead(lead)) {
      if (lead <= 0x80) return Character::of(lead, 1);
      if (within(lead, 0xA1, 0xDF)) return Character::of(jis::first_half_width + lead - 0xA1, 1);
      return Character::error(1);
    }
    if (bytes.size() < 2) return Character::cut_off(1, last);
    const unsigned trail = byte_at(bytes, 1);
    if (!within(trail, 0x40, 0xFC) || trail == 0x7F) return bad_sequence(bytes, 2);

    const unsigned pointer = (lead - (lead < 0xA0 ? 0x81 : 0xC1)) * 2 * jis::row_size + trail -
                             (trail < 0x7F ? 0x40 : 0x41);
    if (pointer - jis::first_private_pointer < jis::private_pointers) {
      return Character::of(0xE000 + pointer - jis::first_private_pointer, 2);
    }
    return look_up(jis::jis0208, pointer, bytes, 2);
  }
};

/// https://encoding.spec.whatwg.org/#euc-jp-decoder
struct EucJp {
  static bool is_dotnet_lead(unsigned byte) { return byte == 0x8E || is_cell(byte); }
  static bool is_cell(unsigned byte) { return within(byte, 0xA1, 0xFE); }

  Character operator()(std::string_view bytes, bool last) const {
    const unsigned lead = byte_at(bytes, 0);
    if (lead < 0x80) return Character::of(lead, 1);
    if (!is_cell(lead) && lead != 0x8E && lead != 0x8F) return Character::error(1);
    if (bytes.size() < 2) return Character::cut_off(1, last);
    const unsigned second = byte_at(bytes, 1);
    if (!is_cell(second)) return bad_sequence(bytes, 2);

    if (is_cell(lead)) return look_up(jis::jis0208, pointer(lead, second), bytes, 2);
    if (lead == 0x8E) {
      return second <= 0xDF ? Character::of(jis::first_half_width + second - 0xA1, 2)
                            : Character::error(2);
    }
    if (bytes.size() < 3) return Character::cut_off(2, last);
    const unsigned third = byte_at(bytes, 2);
    if (!is_cell(third)) return bad_sequence(bytes, 3);
    return look_up(jis::jis0212, pointer(second, third), bytes, 3);
  }

  static unsigned pointer(unsigned row, unsigned cell) {
    return (row - 0xA1) * jis::row_size + cell - 0xA1;
  }
};

/// Code pages 932 and 51932 read valid pairs as the standard does. But a lead always takes the next
/// byte with it, an error is U+30FB, and a few single bytes are private-use characters.
template <class Standard>
struct CodePage {
  Character operator()(std::string_view bytes, bool last) const {
    const unsigned first = byte_at(bytes, 0);
    const bool is_lead = Standard::is_dotnet_lead(first);
    if (!is_lead) {
      if (first == 0x80) return Character::of(0x80, 1);
      if (first == 0xA0) return Character::of(0xF8F0, 1);
      if (first >= 0xFD) return Character::of(0xF8F1 + first - 0xFD, 1);
    }
    const std::string_view sequence = bytes.substr(0, is_lead ? 2 : 1);
    const Character character = Standard{}(sequence, last || !is_lead);
    if (character.kind != Character::invalid) return character;
    return {Character::invalid, static_cast<std::uint8_t>(sequence.size()), 0, U'・'};
  }
};

template <class Standard>
std::unique_ptr<Decoder> make(Dialect dialect) {
  static const PairTable pairs(Standard{});
  if (dialect == Dialect::whatwg)
    return std::make_unique<ReadingDecoder<Standard>>(Standard{}, &pairs);
  return std::make_unique<ReadingDecoder<CodePage<Standard>>>(CodePage<Standard>{}, &pairs);
}

}  // namespace

std::unique_ptr<Decoder> make_shift_jis_decoder(Dialect dialect) { return make<ShiftJis>(dialect); }
std::unique_ptr<Decoder> make_euc_jp_decoder(Dialect dialect) { return make<EucJp>(dialect); }

}  // namespace escpipe::charset
