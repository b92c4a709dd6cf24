#include "filters/html/entities.hpp"

#include <algorithm>
#include <tuple>

#include "filters/charset/utf8.hpp"

namespace escpipe::html {
namespace {

constexpr std::array<Entity, 2231> table{{
#include "filters/html/entities.inc"
}};

/// A name as zero-padded words, which hash and compare without a loop over its bytes.
struct NameWords {
  NameWords(const char* name, std::size_t size) {
    static constexpr auto window = [] {
      std::array<char, 2 * longest_name> ones_then_zeros{};
      std::fill_n(ones_then_zeros.begin(), longest_name, '\xFF');
      return ones_then_zeros;
    }();
    const char* const mask = window.data() + longest_name - size;
    for (std::size_t i = 0; i < words.size(); ++i) {
      words[i] = load_word(name + 8 * i) & load_word(mask + 8 * i);
    }
  }

  bool names(const Entity& entity) const {
    std::uint64_t difference = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
      difference |= words[i] ^ load_word(entity.padded_name.data() + 8 * i);
    }
    return difference == 0;
  }

  std::uint64_t hash() const { return (words[0] + 3 * words[1] + words[2]) * 0x9E3779B97F4A7C15; }

  std::array<std::uint64_t, longest_name / 8> words;
};

/// Open addressing, a seventh full, so that the first probe nearly always decides.
class NameIndex {
 public:
  NameIndex() {
    slots_.fill(empty);
    for (std::size_t i = 0; i < table.size(); ++i) {
      std::size_t slot = first_slot({table[i].padded_name.data(), table[i].name_size});
      while (slots_[slot] != empty) slot = (slot + 1) % slots_.size();
      slots_[slot] = static_cast<std::uint16_t>(i);
    }
  }

  const Entity* find(const NameWords& name) const {
    for (std::size_t slot = first_slot(name); slots_[slot] != empty;
         slot = (slot + 1) % slots_.size()) {
      if (name.names(table[slots_[slot]])) return &table[slots_[slot]];
    }
    return nullptr;
  }

 private:
  static constexpr int slot_bits = 14;
  static constexpr std::uint16_t empty = 0xFFFF;

  static std::size_t first_slot(const NameWords& name) { return name.hash() >> (64 - slot_bits); }

  std::array<std::uint16_t, 1 << slot_bits> slots_;
};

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

const Entity* find_entity(const char* name, std::size_t size) {
  static const NameIndex index;
  return index.find({name, size});
}

const Entity* entity_for(char32_t code_point) {
  static const auto spellings = sorted_spellings();
  const auto found = std::ranges::lower_bound(spellings, code_point, {}, &Spelling::code_point);
  return found != spellings.end() && found->code_point == code_point ? found->entity : nullptr;
}

}  // namespace escpipe::html
