#include <optional>

#include "filters/charset/japanese.hpp"
#include "filters/charset/jis.hpp"

namespace escpipe::charset {
namespace {

ShortText one_byte(unsigned byte) { return ShortText::of_word(byte, 1); }
ShortText two_bytes(unsigned lead, unsigned trail) {
  return ShortText::of_word(lead | trail << 8, 2);
}

/// What both of the standard's encoders write in place of three characters.
char32_t standard_substitute(char32_t c) {
  return c == U'¥' ? U'\\' : c == U'‾' ? U'~' : c == U'−' ? U'－' : c;
}

/// What both code pages write in place of a character. U+FFFD marks those that they lack.
char32_t dotnet_substitute(char32_t c) {
  constexpr std::u16string_view from_a1 =
      u"!￠￡�\\|§¨ca≪￢-R￣°±23´μ¶・，1o≫����"
      u"AAAAAAACEEEEIIIIDNOOOOO×OUUUUYTsaaaaaaaceeeeiiiidnooooo÷ouuuuyty";
  static_assert(from_a1.size() == 0x100 - 0xA1);
  if (c >= 0xA1 && c <= 0xFF) return from_a1[c - 0xA1];
  return c == U'ゔ' ? U'ヴ' : c;
}

/// https://encoding.spec.whatwg.org/#shift_jis-encoder
struct ShiftJis {
  const jis::PointerTable& pointers = jis::PointerTable::shift_jis();

  ShortText write(char32_t c) const {
    if (c <= 0x80) return one_byte(c);
    if (jis::is_half_width(c)) return one_byte(c - jis::first_half_width + 0xA1);
    const std::optional<unsigned> pointer = pointers.find(c);
    return pointer ? at(*pointer) : ShortText{};
  }

  static ShortText write_dotnet_extra(char32_t c) {
    if (c - 0xE000 < jis::private_pointers) return at(jis::first_private_pointer + c - 0xE000);
    if (c == 0xF8F0) return one_byte(0xA0);
    return c >= 0xF8F1 && c <= 0xF8F3 ? one_byte(c - 0xF8F1 + 0xFD) : ShortText{};
  }

  static ShortText at(unsigned pointer) {
    const unsigned lead = pointer / (2 * jis::row_size);
    const unsigned trail = pointer % (2 * jis::row_size);
    return two_bytes(lead + (lead < 0x1F ? 0x81 : 0xC1), trail + (trail < 0x3F ? 0x40 : 0x41));
  }
};

/// https://encoding.spec.whatwg.org/#euc-jp-encoder
struct EucJp {
  const jis::PointerTable& pointers = jis::PointerTable::first();

  ShortText write(char32_t c) const {
    if (c < 0x80) return one_byte(c);
    if (jis::is_half_width(c)) return two_bytes(0x8E, c - jis::first_half_width + 0xA1);
    const std::optional<unsigned> pointer = pointers.find(c);
    if (!pointer) return {};
    return two_bytes(*pointer / jis::row_size + 0xA1, *pointer % jis::row_size + 0xA1);
  }

  static ShortText write_dotnet_extra(char32_t c) {
    if (c == 0x80) return one_byte(0x80);
    if (c == 0xF8F0) return one_byte(0xA0);
    return c == 0xF8F3 ? one_byte(0xFF) : ShortText{};
  }
};

template <class Layout>
class JapaneseEncoder final : public Encoder {
 public:
  explicit JapaneseEncoder(Dialect dialect) : dialect_(dialect) {}

  ShortText write(char32_t code_point) override {
    if (dialect_ == Dialect::whatwg) return layout_.write(standard_substitute(code_point));
    const ShortText bytes = layout_.write(dotnet_substitute(code_point));
    return !bytes.empty() ? bytes : Layout::write_dotnet_extra(code_point);
  }

 private:
  Layout layout_;
  Dialect dialect_;
};

}  // namespace

std::unique_ptr<Encoder> make_shift_jis_encoder(Dialect dialect) {
  return std::make_unique<JapaneseEncoder<ShiftJis>>(dialect);
}

std::unique_ptr<Encoder> make_euc_jp_encoder(Dialect dialect) {
  return std::make_unique<JapaneseEncoder<EucJp>>(dialect);
}

}  // namespace escpipe::charset
