#include "engine/simd/targets.hpp"
#include "filters/page/extract/main/forest.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/page/extract/main/forest_kernel.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::page::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

/// One tree, ready for vector after vector of blocks.
class TreeInVectors {
 public:
  HWY_INLINE TreeInVectors(const Forest& forest, std::size_t tree, const Columns& columns) {
    HWY_UNROLL(6)
    for (std::size_t level = 0; level < Forest::depth; ++level) {
      const Forest::Test& test = forest.tests[tree * Forest::depth + level];
      features_[level] = columns[test.column] + test.neighbour;
      limits_[level] = splat(test.limit);
    }
    leaves_ = forest.leaves.data() + tree * Forest::leaves_per_tree;
  }

  HWY_INLINE Bytes leaves_at(std::size_t row) const {
    Bytes leaf = hn::Zero(byte_tag);
    HWY_UNROLL(4)
    for (std::size_t level = 4; level-- > 0;) {
      leaf = leaf + leaf - hn::VecFromMask(byte_tag, is_over(level, row));
    }
    const auto among = [&](std::size_t first) HWY_ATTR {
      return hn::TableLookupBytes(load_table(leaves_ + first), leaf);
    };
    const ByteMask fifth = is_over(4, row);
    return hn::IfThenElse(is_over(5, row), hn::IfThenElse(fifth, among(48), among(32)),
                          hn::IfThenElse(fifth, among(16), among(0)));
  }

 private:
  HWY_INLINE ByteMask is_over(std::size_t level, std::size_t row) const {
    const hn::RebindToSigned<ByteTag> tag;
    const Bytes features = hn::LoadU(byte_tag, features_[level] + row);
    return hn::RebindMask(byte_tag, hn::BitCast(tag, features) > hn::BitCast(tag, limits_[level]));
  }

  const std::uint8_t* features_[Forest::depth];
  Bytes limits_[Forest::depth];
  const char* leaves_;
};

void score_in_vectors(const Forest& forest, const Columns& columns, Score* scores) {
  const hn::Repartition<std::uint16_t, ByteTag> pair_tag;
  // So many rows of every column fit in a near cache.
  constexpr std::size_t batch = 512;
  const auto offset = static_cast<std::uint16_t>(-Forest::zero * forest.size());
  for (std::size_t first = 0; first < columns.rows(); first += batch) {
    const std::size_t rows = std::min(batch, columns.rows() - first);
    // Each sums the leaves of two rows: as one number of 16 bits, and that of the second alone.
    HWY_ALIGN std::array<std::uint16_t, batch / 2> both{};
    HWY_ALIGN std::array<std::uint16_t, batch / 2> second{};
    for (std::size_t index = 0; index < forest.size(); ++index) {
      const TreeInVectors tree(forest, index, columns);
      for (std::size_t row = 0; row < rows; row += lanes) {
        const auto pairs = hn::BitCast(pair_tag, tree.leaves_at(first + row));
        hn::Store(hn::Load(pair_tag, &both[row / 2]) + pairs, pair_tag, &both[row / 2]);
        hn::Store(hn::Load(pair_tag, &second[row / 2]) + hn::ShiftRight<8>(pairs), pair_tag,
                  &second[row / 2]);
      }
    }
    for (std::size_t row = 0; row < rows; row += 2) {
      scores[first + row] = static_cast<Score>(offset + both[row / 2] - (second[row / 2] << 8));
      scores[first + row + 1] = static_cast<Score>(offset + second[row / 2]);
    }
  }
}

}  // namespace
}  // namespace escpipe::page::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::page {
namespace {

void score_row_by_row(const Forest& forest, const Columns& columns, Score* scores) {
  std::fill_n(scores, columns.rows(), 0);
  for (std::size_t tree = 0; tree < forest.size(); ++tree) {
    for (std::size_t row = 0; row < columns.rows(); ++row) {
      std::size_t leaf = tree * Forest::leaves_per_tree;
      for (std::size_t level = 0; level < Forest::depth; ++level) {
        const Forest::Test& test = forest.tests[tree * Forest::depth + level];
        leaf += std::size_t{(columns[test.column] + test.neighbour)[row] > test.limit} << level;
      }
      scores[row] = static_cast<Score>(scores[row] + forest.leaves[leaf] - Forest::zero);
    }
  }
}

}  // namespace

ForestKernel choose_forest_kernel() {
  const auto kernel = ESCPIPE_CHOOSE_KERNEL(ForestKernel, score_in_vectors);
  return kernel ? kernel : score_row_by_row;
}

}  // namespace escpipe::page
#endif
