// The features of the later rounds: what the round before made of a block and its surroundings.
#include "filters/page/extract/main/features.hpp"

namespace escpipe::page {
namespace {

constexpr int chance_step = score_unit / 16;

/// The logistic function, for scores of -8 to 8.
constexpr std::array<std::uint8_t, 256> logistic = [] {
  std::array<std::uint8_t, 256> chances{};
  double odds = 0.000346;
  for (std::uint8_t& chance : chances) {
    chance = static_cast<std::uint8_t>((Columns::most + 1) * odds / (1 + odds));
    odds *= 1.0644945;
  }
  return chances;
}();

}  // namespace

int chance_of(Score score) {
  return logistic[std::clamp(score + 128 * chance_step, 0, 256 * chance_step - 1) / chance_step];
}

void Features::add_scores(std::span<const Score> scores) {
  columns_.truncate(first_round_size_);
  chances_.resize(outline_.size());
  expected_.resize(outline_.size() + 1);
  for (Index block = 0; block < outline_.size(); ++block) {
    chances_[block] = chance_of(scores[block]);
    expected_[block + 1] = expected_[block] + chances_[block] * outline_.of(block).text;
  }
  columns_.add([=](Index i) { return centred(scores[i] / (score_unit / 10)); });
  describe_scores_nearby();
  describe_scores_of_regions();
  describe_scores_of_peers();
  describe_best_parts();
  describe_topics();
}

Features::Index Features::mean_chance(Range range) const {
  return expected(range) / std::max(outline_.sum(&Amounts::text, range), 1U);
}

void Features::describe_scores_nearby() {
  const Index size = outline_.size();
  for (const Index reach : {4, 16}) {
    columns_.add([&](Index i) { return mean_chance({i - std::min(i, reach), i}); });
    columns_.add([&](Index i) { return mean_chance({i + 1, std::min(i + 1 + reach, size)}); });
  }
  const Index all = expected_.back() / Columns::most;
  columns_.add([&](Index i) { return share(expected_[i] / Columns::most, all); });
  columns_.add([&](Index i) { return magnitude(expected_[i] / Columns::most); });
  columns_.add([&](Index i) { return magnitude(expected({i + 1, size}) / Columns::most); });
  columns_.add([&](Index) { return magnitude(all) / 4; });
  columns_.add([best = *std::ranges::max_element(chances_)](Index) { return best; });
}

void Features::describe_scores_of_regions() {
  const Index all = expected_.back() / Columns::most;
  add_for_circles<2>({nearest, wider, widest, branch, record}, [&](Index, const Box& box) {
    return std::array{capped(mean_chance(box.blocks)),
                      share(expected(box.blocks) / Columns::most, all)};
  });
}

void Features::describe_scores_of_peers() {
  const Index all = expected_.back() / Columns::most;
  const auto sum_by = [&](const auto& group_of, std::size_t groups) {
    numbers_.assign(groups, 0);
    others_.assign(groups, 0);
    for (Index block = 0; block < outline_.size(); ++block) {
      numbers_[group_of(block)] += expected({block, block + 1});
      others_[group_of(block)] += outline_.of(block).text;
    }
    columns_.add(
        [&](Index i) { return numbers_[group_of(i)] / std::max(others_[group_of(i)], 1U); });
    columns_.add([&](Index i) { return share(numbers_[group_of(i)] / Columns::most, all); });
  };
  sum_by([&](Index i) { return outline_.box_of(i).style; }, outline_.styles().size());
  sum_by([&](Index i) { return outline_.box_of(i).twins; }, outline_.twins().size());
  sum_by([&](Index i) { return outline_.boxes()[circles_[record][i]].twins; },
         outline_.twins().size());
  sum_by([&](Index i) { return wording_.blocks()[i].heading + 1; }, outline_.size() + 1);
}

/// The one box, and the one run of blocks, that would be best to keep whole.
void Features::describe_best_parts() {
  const auto gain = [&](Range range) {
    return 2 * std::int64_t{expected(range)} -
           std::int64_t{Columns::most} * outline_.sum(&Amounts::text, range);
  };
  const auto gain_of_box = [&](const Box& box) { return gain(box.blocks); };
  add_way_to(std::ranges::max(outline_.boxes(), {}, gain_of_box).blocks);

  Range best{0, 1};
  Range run;
  while (run.end < outline_.size()) {
    if (gain(run) <= 0) run.first = run.end;
    ++run.end;
    if (gain(run) > gain(best)) best = run;
  }
  add_way_to(best);
}

/// How many of a block's words the likely content has elsewhere.
void Features::describe_topics() {
  std::array<std::uint8_t, 1 << Wording::topic_bits> uses{};
  constexpr int likely = 80;
  for (Index block = 0; block < outline_.size(); ++block) {
    if (chances_[block] < likely) continue;
    for (const std::uint16_t topic : wording_.topics_of(block)) uses[topic] += uses[topic] < 255;
  }
  numbers_.assign(1, 0);
  others_.assign(1, 0);
  for (Index block = 0; block < outline_.size(); ++block) {
    const int own = chances_[block] >= likely;
    Index known = 0;
    for (const std::uint16_t topic : wording_.topics_of(block)) known += uses[topic] > own;
    numbers_.push_back(numbers_.back() + known);
    others_.push_back(others_.back() + wording_.topics_of(block).size());
  }
  const auto likeness = [&](Range range) {
    return share(numbers_[range.end] - numbers_[range.first],
                 others_[range.end] - others_[range.first] + 1);
  };
  columns_.add([&](Index i) { return likeness({i, i + 1}); });
  add_for_circles<1>({nearest, branch},
                     [&](Index, const Box& box) { return std::array{likeness(box.blocks)}; });
}

}  // namespace escpipe::page
