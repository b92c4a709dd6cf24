#include "engine/core/wording.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "engine/core/ascii.hpp"
#include "engine/core/utf8.hpp"

namespace escpipe {
namespace {

constexpr std::size_t longest_shown = 80;
constexpr std::size_t most_choices_listed = 24;

/// The controls, line separators and marks that change the direction of the text around them.
constexpr bool acts_on_a_terminal(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x061C || c == 0x200E || c == 0x200F ||
         (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

/// Insertions, deletions, replacements and swaps of neighbours each count as one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({replace, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

/// The known word that `typed` is the start of, or a slip or two away from. Null if there is none.
const std::string* near_word(std::string_view typed, std::span<const std::string> known) {
  const std::size_t letters = std::ranges::count_if(typed, ascii::is_alphanumeric);
  if (letters < 2 || known.empty()) return nullptr;
  // A word that was cut short is nearer to its whole than edit distance says.
  const auto distance = [&](const std::string& candidate) {
    return std::pair(!candidate.starts_with(typed), edit_distance(typed, candidate));
  };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  const auto [differs, slips] = distance(nearest);
  return !differs || slips <= (letters < 5 ? 1 : 2) ? &nearest : nullptr;
}

}  // namespace

std::string printable(std::string_view text) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string shown;
  while (!text.empty()) {
    const Character character = read_utf8(text, true);
    const std::string_view bytes = text.substr(0, character.length);
    if (character.kind == Character::valid && !acts_on_a_terminal(character.code_point)) {
      shown += bytes;
    } else {
      for (const std::uint8_t byte : bytes)
        shown += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    }
    text.remove_prefix(bytes.size());
  }
  return shown;
}

std::string quote(std::string_view text) {
  std::size_t size = 0;
  while (size < std::min(text.size(), longest_shown))
    size += read_utf8(text.substr(size), true).length;
  std::string quoted = "'";
  quoted += printable(text.substr(0, size));
  return quoted + (size < text.size() ? "...'" : "'");
}

std::string unknown_word(std::string_view what, std::string_view word,
                         std::span<const std::string> known) {
  std::string message = "unknown " + std::string(what) + " " + quote(word);
  if (const std::string* meant = near_word(ascii::to_lower(word.substr(0, longest_shown)), known)) {
    return message + "; did you mean " + quote(*meant) + "?";
  }
  if (known.size() > most_choices_listed) return message;
  for (const std::string& choice : known) {
    message.append(&choice == known.data() ? "; the choices are " : ", ").append(choice);
  }
  return message;
}

}  // namespace escpipe
