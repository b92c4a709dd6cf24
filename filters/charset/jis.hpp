// The indexes behind Shift_JIS and EUC-JP. https://encoding.spec.whatwg.org/#indexes
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace escpipe::charset::jis {

inline constexpr unsigned row_size = 94;

/// By pointer; U+FFFD where there is no character.
extern const std::u16string_view jis0208;
extern const std::u16string_view jis0212;

/// The pointers that Shift_JIS gives to U+E000 onward.
inline constexpr unsigned first_private_pointer = 8836;
inline constexpr unsigned private_pointers = 1880;

inline constexpr char32_t first_half_width = 0xFF61;
constexpr bool is_half_width(char32_t c) { return c >= first_half_width && c <= 0xFF9F; }

/// jis0208 backwards: 128 KiB, made on first use.
class PointerTable {
 public:
  /// Gives the first pointer of each character.
  static const PointerTable& first();
  /// The same without pointers 8272 to 8835, whose characters Shift_JIS writes from IBM's rows.
  static const PointerTable& shift_jis();

  std::optional<unsigned> find(char32_t code_point) const {
    if (code_point >= pointers_.size() || pointers_[code_point] == none) return std::nullopt;
    return pointers_[code_point];
  }

 private:
  static constexpr std::uint16_t none = 0xFFFF;

  PointerTable(std::size_t skip_from, std::size_t skip_to);

  std::array<std::uint16_t, 0x10000> pointers_;
};

}  // namespace escpipe::charset::jis
