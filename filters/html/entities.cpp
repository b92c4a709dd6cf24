#include "filters/html/entities.hpp"

#include <algorithm>
#include <tuple>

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

struct Spelling {
  /// 0 for a name that is not to be written.
  char32_t code_point;
  const Entity* entity;
};

/// Ordered by code point, and then with the preferred name first.
std::array<Spelling, table.size()> sorted_spellings() {
  std::array<Spelling, table.size()> spellings{};
  std::ranges::transform(table, spellings.begin(), [](const Entity& entity) {
    const charset::Character first = charset::read_utf8(entity.text.view(), true);
    const bool usable = entity.name().ends_with(';') && first.length == entity.text.size();
    return Spelling{usable ? first.code_point : 0, &entity};
  });
  std::ranges::sort(spellings, {}, [](const Spelling& s) {
    return std::tuple(s.code_point, !s.entity->classic, s.entity->name_size, s.entity);
  });
  return spellings;
}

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

const Entity* entity_for(char32_t code_point) {
  // No character of Chinese, Japanese or Korean has a name.
  if (code_point >= 0x2E80 && code_point < 0xFB00) return nullptr;
  static const auto spellings = sorted_spellings();
  const auto found = std::ranges::lower_bound(spellings, code_point, {}, &Spelling::code_point);
  return found != spellings.end() && found->code_point == code_point ? found->entity : nullptr;
}

}  // namespace escpipe::html
