// What the trees are told of each block. A change here needs the model trained again.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "filters/page/extract/main/forest.hpp"
#include "filters/page/extract/main/outline.hpp"
#include "filters/page/extract/main/wording.hpp"

namespace escpipe::page {

class Features {
 public:
  using Index = Tape::Index;

  void describe(const Tape& tape, const Model& model);

  const Columns& columns() const { return columns_; }
  /// The block that is most like the page's title, if it is surely its headline.
  std::optional<Index> headline() const { return headline_; }
  const Outline& outline() const { return outline_; }
  const Wording& wording() const { return wording_; }

 private:
  using Amounts = Outline::Amounts;
  using Box = Outline::Box;

  /// What is said of all the blocks in some part of the page.
  using Group = std::array<std::uint8_t, 8>;

  /// The blocks of one set of twins.
  struct Peers {
    Index text = 0;
    Index linked = 0;
    Index blocks = 0;
  };

  void describe_as_neighbour(const Tape& tape);
  void describe_place();
  void describe_regions();
  void describe_peers();
  void describe_landmarks();
  Range find_headline();
  Index fullest_region();
  void add_way_to(Range landmark);

  Outline outline_;
  Wording wording_;
  Columns columns_;
  std::optional<Index> headline_;

  // Scratch.
  std::vector<Index> numbers_;
  std::vector<Index> others_;
  std::vector<Group> groups_;
  std::vector<Peers> peers_;
};

}  // namespace escpipe::page
