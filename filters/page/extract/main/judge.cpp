#include "filters/page/extract/main/judge.hpp"

#include <algorithm>
#include <array>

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
  return logistic[std::clamp(score + 128 * step, 0, 256 * step - 1) / step];
}

/// The least chance that a block must have, for the best F1 that can be expected.
int least_chance(const Outline& outline, std::span<const Score> scores) {
  std::array<std::uint64_t, Columns::most + 1> text_by_chance{};
  std::uint64_t content = 0;
  for (Tape::Index block = 0; block < outline.size(); ++block) {
    const int chance = chance_of(scores[block]);
    text_by_chance[chance] += outline.of(block).text;
    content += std::uint64_t{outline.of(block).text} * (chance + 1);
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
  const int least = least_chance(features_.outline(), scores_);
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
