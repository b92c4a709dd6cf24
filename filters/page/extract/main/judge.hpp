#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "filters/page/extract/main/features.hpp"
#include "filters/page/extract/main/model.hpp"
#include "filters/page/extract/main/tape.hpp"

namespace escpipe::page {

/// Decides which blocks of a tape are main content.
class Judge {
 public:
  explicit Judge(const Model& model = Model::trained()) : model_(model) {}

  static void want(WantedAttributes& wanted) { Wording::want(wanted); }

  /// Gives `kept` an entry for each block. If there is one, one is kept.
  void choose(const Tape& tape, std::vector<std::uint8_t>& kept);

 private:
  void keep_headline(std::vector<std::uint8_t>& kept) const;

  const Model& model_;
  ForestKernel kernel_ = choose_forest_kernel();
  Features features_;
  std::vector<Score> scores_;
};

}  // namespace escpipe::page
