// What has been learned about main content. tools/dev/generators/main_content trains it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "filters/page/extract/main/forest.hpp"
#include "filters/page/extract/main/words.hpp"

namespace escpipe::page {

/// A word has a weight for each of three places where it may stand.
using Weights = std::array<std::int8_t, 3>;

class Vocabulary {
 public:
  /// Each entry of `table` is three weights (`O` is zero), the word, and a space.
  explicit Vocabulary(std::string_view table);

  /// Zeros, for a word that it does not know.
  const Weights& operator[](Word word) const {
    const std::size_t place = place_of(word);
    // Without a branch, which could not be foreseen.
    return slots_[place * (slots_[place].check == check_of(word))].weights;
  }

 private:
  struct Slot {
    Weights weights{};
    std::uint8_t check = 0;
  };

  static constexpr int bits = 14;
  static std::size_t place_of(Word word) { return 1 + (scrambled(word) >> (64 - bits)); }
  static std::uint8_t check_of(Word word) { return scrambled(word) >> (56 - bits); }

  /// The first is empty.
  std::vector<Slot> slots_;
};

struct Model {
  /// The one that is built in.
  static const Model& trained();

  /// Of element names and of `class`, `id`, `role` and `itemprop`.
  Vocabulary names;
  Vocabulary words;
  Forest forest;
};

}  // namespace escpipe::page
