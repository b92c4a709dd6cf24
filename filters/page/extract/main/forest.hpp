// Boosted oblivious trees, which score all the blocks of a page side by side, in integers.
#pragma once

#include <algorithm>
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
  static constexpr std::size_t capacity = 256;
  /// A column has whole vectors of this size, and zeros for `reach` rows before and after it.
  static constexpr std::size_t vector_size = 32;
  static constexpr std::size_t reach = 2;

  void reset(std::size_t rows) {
    rows_ = rows;
    stride_ = ((rows + reach + vector_size - 1) / vector_size | 1) * vector_size;
    bytes_.resize(std::max(bytes_.size(), (capacity + 2) * stride_));
    std::fill_n(bytes_.begin(), stride_, 0);
    size_ = 0;
  }

  /// Adds the column of `feature(row)`.
  template <class Feature>
  void add(const Feature& feature) {
    fill(bytes_.data() + ++size_ * stride_, rows_, feature);
  }
  /// Forgets the later ones.
  void truncate(std::size_t size) { size_ = size; }

  std::size_t size() const { return size_; }
  std::size_t rows() const { return rows_; }
  std::size_t stride() const { return stride_; }
  const std::uint8_t* operator[](std::size_t column) const {
    return bytes_.data() + (column + 1) * stride_;
  }

 private:
  template <class Feature>
  [[gnu::noinline]] void fill(std::uint8_t* __restrict column, std::size_t rows,
                              const Feature& feature) const {
    std::fill(column + rows, column + stride_, 0);
    for (std::uint32_t row = 0; row < rows; ++row) {
      column[row] = static_cast<std::uint8_t>(feature(row));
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
