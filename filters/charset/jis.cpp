#include "filters/charset/jis.hpp"

#include <array>

#include "filters/charset/character.hpp"

namespace escpipe::charset::jis {
namespace {

constexpr char16_t jis0208_text[] =
#include "filters/charset/jis0208.inc"
    ;
constexpr char16_t jis0212_text[] =
#include "filters/charset/jis0212.inc"
    ;

/// jis0208 backwards, less the pointers from `skip_from` up to `skip_to`. 128 KiB, made on first
/// use.
class PointerTable {
 public:
  PointerTable(std::size_t skip_from, std::size_t skip_to) {
    pointers_.fill(none);
    for (std::size_t pointer = jis0208.size(); pointer-- > 0;) {
      if (pointer >= skip_from && pointer < skip_to) continue;
      pointers_[jis0208[pointer]] = static_cast<std::uint16_t>(pointer);
    }
    pointers_[replacement_character] = none;
  }

  std::optional<unsigned> find(char32_t code_point) const {
    if (code_point >= pointers_.size() || pointers_[code_point] == none) return std::nullopt;
    return pointers_[code_point];
  }

 private:
  static constexpr std::uint16_t none = 0xFFFF;
  std::array<std::uint16_t, 0x10000> pointers_;
};

}  // namespace

constinit const std::u16string_view jis0208{jis0208_text, std::size(jis0208_text) - 1};
constinit const std::u16string_view jis0212{jis0212_text, std::size(jis0212_text) - 1};

std::optional<unsigned> pointer_of(char32_t code_point) {
  static const PointerTable table(0, 0);
  return table.find(code_point);
}

std::optional<unsigned> shift_jis_pointer_of(char32_t code_point) {
  static const PointerTable table(8272, first_private_pointer);
  return table.find(code_point);
}

}  // namespace escpipe::charset::jis
