#include "filters/html/entities.hpp"

#include <algorithm>
#include <utility>

#include "filters/charset/utf8.hpp"

namespace escpipe::html {
namespace {

constexpr std::array<Entity, 2231> table{{
#include "filters/html/entities.inc"
}};

/// The entities with a given first letter lie from its entry to the next.
constexpr auto first_letter_starts = [] {
  std::array<std::uint16_t, 257> starts{};
  for (const Entity& entity : table) ++starts[entity.padded_name[0] + 1];
  for (std::size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
  return starts;
}();

/// The name to write for each character. Most of the table stays zero, and so takes no memory.
class PreferredNames {
 public:
  static const PreferredNames& get() {
    static PreferredNames names;
    [[maybe_unused]] static const bool filled = (names.fill(), true);
    return names;
  }

  const Entity* find(char32_t c) const {
    return c < places_.size() && places_[c] != 0 ? &table[places_[c] - 1] : nullptr;
  }

 private:
  void fill() {
    const auto rank = [](const Entity& entity) {
      return std::pair(!entity.classic, entity.name_size);
    };
    for (const Entity& entity : table) {
      const Character first = read_utf8(entity.text.view(), true);
      if (!entity.name().ends_with(';') || first.length != entity.text.size()) continue;
      const Entity* const rival = find(first.code_point);
      if (!rival || rank(entity) < rank(*rival))
        places_[first.code_point] = &entity - table.data() + 1;
    }
  }

  /// From 1. The last character that has a name is U+1D56B.
  std::array<std::uint16_t, 0x1D56C> places_{};
};

}  // namespace

std::span<const Entity> entities() { return table; }

std::span<const Entity> narrow(std::span<const Entity> candidates, std::size_t index,
                               std::uint8_t byte) {
  if (index == 0) {
    return {table.data() + first_letter_starts[byte], table.data() + first_letter_starts[byte + 1]};
  }
  if (byte == 0) return {};  // would match the padding
  const auto byte_at_index = [index](const Entity& entity) {
    return static_cast<std::uint8_t>(entity.padded_name[index]);
  };
  return std::ranges::equal_range(candidates, byte, {}, byte_at_index);
}

const Entity* entity_for(char32_t code_point) { return PreferredNames::get().find(code_point); }

}  // namespace escpipe::html
