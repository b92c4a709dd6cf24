#include "filters/charset/jis.hpp"

#include "filters/charset/character.hpp"

namespace escpipe::charset::jis {
namespace {

constexpr char16_t jis0208_text[] =
#include "filters/charset/jis0208.inc"
    ;
constexpr char16_t jis0212_text[] =
#include "filters/charset/jis0212.inc"
    ;

}  // namespace

constinit const std::u16string_view jis0208{jis0208_text, std::size(jis0208_text) - 1};
constinit const std::u16string_view jis0212{jis0212_text, std::size(jis0212_text) - 1};

PointerTable::PointerTable(std::size_t skip_from, std::size_t skip_to) {
  pointers_.fill(none);
  for (std::size_t pointer = jis0208.size(); pointer-- > 0;) {
    if (pointer >= skip_from && pointer < skip_to) continue;
    pointers_[jis0208[pointer]] = static_cast<std::uint16_t>(pointer);
  }
  pointers_[replacement_character] = none;
}

const PointerTable& PointerTable::first() {
  static const PointerTable table(0, 0);
  return table;
}

const PointerTable& PointerTable::shift_jis() {
  static const PointerTable table(8272, first_private_pointer);
  return table;
}

}  // namespace escpipe::charset::jis
