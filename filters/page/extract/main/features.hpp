// What the trees are told of each block. A change here needs the model trained again.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "filters/page/extract/main/forest.hpp"
#include "filters/page/extract/main/outline.hpp"
#include "filters/page/extract/main/wording.hpp"

namespace escpipe::page {

/// The chance that goes with a score, out of `Columns::most`.
int chance_of(Score score);

class Features {
 public:
  using Index = Tape::Index;

  /// Those of the first round.
  void describe(const Tape& tape, const Model& model);
  /// For a later one: replaces what was told of the scores before.
  void add_scores(std::span<const Score> scores);

  const Columns& columns() const { return columns_; }
  /// The block that is most like the page's title, if it is surely its headline.
  std::optional<Index> headline() const { return headline_; }
  const Outline& outline() const { return outline_; }
  const Wording& wording() const { return wording_; }

 private:
  using Amounts = Outline::Amounts;
  using Box = Outline::Box;

  /// The regions around a block, as indexes of boxes.
  enum Circle : std::uint8_t { nearest, wider, widest, branch, record, circles };

  void describe_as_neighbour(const Tape& tape);
  void describe_text();
  void describe_markup();
  void describe_regions();
  void describe_peers();
  void describe_landmarks();
  void describe_page();
  Range find_headline();
  Range fullest_region();
  void add_way_to(Range landmark);

  void describe_scores_nearby();
  void describe_scores_of_regions();
  void describe_scores_of_peers();
  void describe_best_parts();
  void describe_topics();
  Index expected(Range range) const { return expected_[range.end] - expected_[range.first]; }
  Index mean_chance(Range range) const;

  template <std::size_t Size, class Describe>
  void add_for_circles(std::initializer_list<Circle> which, const Describe& describe);

  Outline outline_;
  Wording wording_;
  Columns columns_;
  std::size_t first_round_size_ = 0;
  std::optional<Index> headline_;
  std::array<std::vector<Index>, circles> circles_;

  /// By block.
  std::vector<std::uint8_t> chances_;
  /// Before each block, the sum of size times chance.
  std::vector<Index> expected_;

  // Scratch.
  std::vector<Index> numbers_;
  std::vector<Index> others_;
  std::vector<std::uint8_t> bytes_;
};

// Each of these makes a feature of a quantity.

/// Eight steps for each doubling.
inline int magnitude(std::uint32_t amount) {
  const auto exponent = std::bit_cast<std::int32_t>(static_cast<float>(amount + 1)) >> 20;
  return std::min(exponent - 127 * 8, Columns::most);
}
inline int share(std::uint32_t part, std::uint32_t whole) {
  return static_cast<int>(
      std::min<std::uint32_t>(part * Columns::most / std::max(whole, 1U), Columns::most));
}
inline int centred(int amount) { return std::clamp(64 + amount, 0, Columns::most); }
inline int capped(std::uint32_t count) {
  return static_cast<int>(std::min<std::uint32_t>(count, Columns::most));
}

/// Describes each region once, in `Size` features, and adds those of each of a block's circles.
template <std::size_t Size, class Describe>
void Features::add_for_circles(std::initializer_list<Circle> which, const Describe& describe) {
  const std::span<const Box> boxes = outline_.boxes();
  bytes_.resize(Size * boxes.size());
  for (Index index = 0; index < boxes.size(); ++index) {
    if (boxes[index].region != index && boxes[index].branch != index) continue;
    const std::array<int, Size> features = describe(index, boxes[index]);
    std::ranges::copy(features, &bytes_[Size * index]);
  }
  for (const Circle circle : which) {
    for (std::size_t feature = 0; feature < Size; ++feature) {
      columns_.add([from = &bytes_[feature], box_of = circles_[circle].data()](Index block) {
        return from[Size * box_of[block]];
      });
    }
  }
}

}  // namespace escpipe::page
