#include "filters/page/extract/main/judge.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include <escpipe/byte_set.hpp>

namespace escpipe::page {
namespace {

/// The chance that goes with a score, out of `Columns::most`.
int chance_of(Score score) {
  // The logistic function, for log odds of -8 to 8 in sixteenths.
  static constexpr std::array<std::uint8_t, 256> logistic = [] {
    std::array<std::uint8_t, 256> chances{};
    double odds = 0.000346;
    for (std::uint8_t& chance : chances) {
      chance = static_cast<std::uint8_t>((Columns::most + 1) * odds / (1 + odds));
      odds *= 1.0644945;
    }
    return chances;
  }();
  constexpr int step = score_unit / 16;
  // The trees are a little too sure of themselves on sites that they have not seen.
  constexpr int doubt = 2 * step;
  return logistic[std::clamp(score - doubt + 128 * step, 0, 256 * step - 1) / step];
}

/// It has no bytes but those of white space, of no-break, wide and zero-width spaces.
bool is_blank(std::string_view text) {
  static constexpr ByteSet blanks(" \t\n\f\r\u00A0\u3000\u200B\uFEFF");
  return std::ranges::all_of(text, [](char byte) { return blanks.contains(byte); });
}

/// The least chance that a block must have, for the best F1 that can be expected.
int least_chance(const Tape& tape, std::span<const Score> scores) {
  std::array<std::uint64_t, Columns::most + 1> text_by_chance{};
  std::uint64_t content = 0;
  for (std::size_t block = 0; block < tape.blocks().size(); ++block) {
    const std::string_view text = tape.text_of(tape.blocks()[block]);
    if (is_blank(text)) continue;
    const int chance = chance_of(scores[block]);
    text_by_chance[chance] += text.size();
    content += text.size() * (chance + 1);
  }
  std::uint64_t right = 0;
  std::uint64_t kept = 0;
  int chance = Columns::most;
  // A block raises F1, 2 right / (kept + content), if its chance is over half of that.
  for (; chance >= 0 && (chance + 1) * (kept + content) >= right * (Columns::most + 1); --chance) {
    right += text_by_chance[chance] * (chance + 1);
    kept += text_by_chance[chance] * (Columns::most + 1);
  }
  return chance + 1;
}

}  // namespace

void Judge::choose(const Tape& tape, std::vector<std::uint8_t>& kept) {
  kept.assign(tape.blocks().size(), 1);
  if (kept.size() <= 2) return;
  features_.describe(tape, model_);
  scores_.resize(features_.columns().stride());
  kernel_(model_.forest, features_.columns(), scores_.data());
  const int least = least_chance(tape, scores_);
  for (std::size_t block = 0; block < kept.size(); ++block) {
    kept[block] = chance_of(scores_[block]) >= least;
  }
  keep_headline(kept);
}

/// The labelled pages disagree on whether it is content, so the trees cannot learn that it is.
void Judge::keep_headline(std::vector<std::uint8_t>& kept) const {
  const std::optional<Tape::Index> headline = features_.headline();
  if (!headline) return;
  constexpr Tape::Index longest_byline = 800;
  const auto next =
      static_cast<Tape::Index>(std::find(kept.begin() + *headline, kept.end(), 1) - kept.begin());
  const std::span<const Wording::OfBlock> words = features_.wording().blocks();
  if (next < kept.size() && words[next].copies != words[*headline].copies &&
      features_.outline().sum(&Outline::Amounts::text, {*headline, next}) <= longest_byline) {
    kept[*headline] = 1;
  }
}

}  // namespace escpipe::page
