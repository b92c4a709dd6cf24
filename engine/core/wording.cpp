#include "engine/core/wording.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "engine/core/ascii.hpp"

namespace escpipe {
namespace {

constexpr std::size_t longest_shown = 80;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string printable(std::string_view text) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string shown;
  for (const char c : text) {
    const auto byte = static_cast<std::uint8_t>(c);
    if (byte < 0x20 || byte == 0x7F) {
      shown += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    } else {
      shown += c;
    }
  }
  return shown;
}

std::string quote(std::string_view text) {
  std::string quoted = "'";
  quoted += printable(text.substr(0, longest_shown));
  return quoted + (text.size() > longest_shown ? "...'" : "'");
}

std::string unknown_word(std::string_view what, std::string_view word,
                         std::span<const std::string> known) {
  std::string message = "unknown " + std::string(what) + " " + quote(word);
  if (known.empty()) return message;
  const std::string typed = ascii::to_lower(word.substr(0, longest_shown));
  // A word that was cut short is nearer to its whole than edit distance says.
  const auto distance = [&](const std::string& candidate) {
    return std::pair(!candidate.starts_with(typed), edit_distance(typed, candidate));
  };
  return message + "; did you mean " + quote(*std::ranges::min_element(known, {}, distance)) + "?";
}

}  // namespace escpipe
