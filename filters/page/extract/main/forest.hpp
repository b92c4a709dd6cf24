// Boosted oblivious trees, which score all the blocks of a page side by side, in integers.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace escpipe::page {

/// The features of a page's blocks, from 0 to `most`, with a column for each.
class Columns {
 public:
  static constexpr int most = 127;
  static constexpr std::size_t capacity = 76;
  /// A column has whole vectors of this size, and zeros for `reach` rows before and after it.
  static constexpr std::size_t vector_size = 32;
  static constexpr std::size_t reach = 2;

  void reset(std::size_t rows) {
    rows_ = rows;
    stride_ = ((rows + reach + vector_size - 1) / vector_size | 1) * vector_size;
    bytes_.resize(std::max(bytes_.size(), (capacity + 2) * stride_));
    std::fill_n(&bytes_[stride_ - reach], reach, 0);
    size_ = 0;
  }

  /// Adds a column for each of the features in the array that `describe(row)` gives.
  template <class Describe>
  void add(const Describe& describe) {
    fill(append(std::tuple_size_v<decltype(describe(0))>), describe);
  }
  void add_constant(int feature) { std::fill_n(append(1), rows_, feature); }

  std::size_t size() const { return size_; }
  std::size_t rows() const { return rows_; }
  std::size_t stride() const { return stride_; }
  const std::uint8_t* operator[](std::size_t column) const {
    return bytes_.data() + (column + 1) * stride_;
  }

 private:
  std::uint8_t* append(std::size_t count) {
    assert(size_ + count <= capacity);
    std::uint8_t* const first = bytes_.data() + (size_ + 1) * stride_;
    for (std::size_t column = 0; column < count; ++column) {
      std::fill_n(first + column * stride_ + rows_, reach, 0);
      std::fill_n(first + (column + 1) * stride_ - reach, reach, 0);
    }
    size_ += count;
    return first;
  }

  /// Apart, so that the compiler knows that writing a byte changes nothing else.
  template <class Describe>
  [[gnu::noinline, gnu::flatten]] void fill(std::uint8_t* __restrict first,
                                            const Describe& describe) const {
    for (std::uint32_t row = 0; row < rows_; ++row) {
      const auto features = describe(row);
      for (std::size_t column = 0; column < features.size(); ++column) {
        first[column * stride_ + row] = features[column];
      }
    }
  }

  std::vector<std::uint8_t> bytes_;
  std::size_t rows_ = 0;
  std::size_t stride_ = 0;
  std::size_t size_ = 0;
};

/// The logarithm of the odds that a block is main content, times `score_unit`.
using Score = std::int16_t;
inline constexpr int score_unit = 128;

/// Each level of a tree has one test, and the answers, first level lowest, are the leaf's number.
struct Forest {
  static constexpr std::size_t depth = 6;
  static constexpr std::size_t leaves_per_tree = std::size_t{1} << depth;
  /// Leaves are printable characters, and this one is zero.
  static constexpr char zero = 'O';

  /// Whether a feature of the block, or of a neighbour, is over the limit.
  struct Test {
    std::uint8_t column;
    std::int8_t neighbour;
    std::uint8_t limit;
  };

  std::size_t size() const { return tests.size() / depth; }

  std::span<const Test> tests;
  std::string_view leaves;
};

/// `scores` has room for a column's whole vectors.
using ForestKernel = void (*)(const Forest& forest, const Columns& columns, Score* scores);
ForestKernel choose_forest_kernel();

}  // namespace escpipe::page
