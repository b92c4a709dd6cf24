#include "filters/html/decode_kernel.hpp"

#include <algorithm>
#include <span>

#include "engine/simd/targets.hpp"
#include "filters/html/common_references.hpp"
#include "filters/html/entity_index.hpp"
#include "filters/html/reference_match.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/html/decode_kernel.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"
#include "filters/html/numeric_run-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::html::HWY_NAMESPACE {

constexpr std::size_t stride = 64;
/// The choice between the two loops is made anew for each block.
constexpr std::size_t block_size = 2048;
/// A block is dense if it has a reference in this many bytes, not counting runs of numbers.
constexpr std::size_t dense_spacing = 96;

HWY_INLINE std::uint64_t ampersands_at(const char* from) {
  const std::uint64_t all =
      bits_where<stride>(from, [](Bytes bytes) HWY_ATTR { return bytes == splat('&'); });
  return all & ~(all >> 1);  // the first of "&&" begins nothing
}

/// Whether the reference may be the first of a run for `decode_numeric_run`.
HWY_INLINE bool is_run_shaped(const char* ampersand) {
  return ampersand[1] == '#' && ampersand[run_reference_size - 1] == ';';
}

/// One call of the kernel. `Picky` if some whole names are not to be decoded.
template <bool Picky>
class Run {
 public:
  HWY_INLINE Run(const ReferenceRules& rules, WideNumbers wide_numbers, std::string_view in,
                 char* out)
      : rules_(rules),
        wide_numbers_(wide_numbers),
        end_(in.data() + in.size()),
        from_(in.data()),
        to_(out) {}

  HWY_INLINE Progress all(bool& dense) {
    const char* const in = from_;
    const char* const out = to_;
    for (bool going = true; going && from_ < end_;) {
      const char* const start = from_;
      const std::size_t singles_before = escapes_ - in_runs_;
      const char* const block_end = start + std::min<std::size_t>(block_size, end_ - start);
      going = dense ? dense_block(block_end) : sparse_block(block_end);
      const auto size = static_cast<std::size_t>(from_ - start);
      const std::size_t singles = escapes_ - in_runs_ - singles_before;
      if (size > 4 * dense_spacing) dense = singles * dense_spacing >= size;
    }
    return Progress::between(in, from_, out, to_, escapes_);
  }

 private:
  /// Copies as it looks, and pays a misprediction for each reference or run.
  HWY_INLINE bool sparse_block(const char* block_end) {
    while (from_ < block_end) {
      const std::uint64_t ampersands = ampersands_at(from_);
      copy<stride>(from_, to_);
      if (HWY_LIKELY(ampersands == 0)) {
        advance(stride, stride);
        continue;
      }
      advance(lowest_bit(ampersands), lowest_bit(ampersands));
      if (is_run_shaped(from_) && write_run()) continue;
      const Match found = match(from_);
      if (found.left_to_machine()) return false;
      write(found);
    }
    return true;
  }

  /// Lists the '&'s first, so that the loop over them has no branch that text can surprise.
  HWY_INLINE bool dense_block(const char* block_end) {
    constexpr std::size_t most = block_size / 2 + block_size / stride;  // no two in a stride adjoin
    const char* const start = from_;
    std::array<std::uint16_t, most + 8> positions;
    std::uint16_t* listed = positions.data();
    std::size_t size = 0;
    for (; start + size < block_end; size += stride) {
      listed = list_bits(ampersands_at(start + size), size, listed);
    }

    for (const std::uint16_t position : std::span(positions.data(), listed)) {
      const Match found = match(start + position);
      prefetch_ahead(from_, to_);
      copy_up_to(start + position);
      if (found.left_to_machine()) return false;
      write(found);
    }
    if (from_ < start + size) copy_up_to(start + size);
    return true;
  }

  HWY_INLINE Match match(const char* ampersand) {
    const Match* const common = common_.find(ampersand);
    if (HWY_LIKELY(common) && !(Picky && rules_.keeps(common->text))) return *common;

    const std::uint64_t semicolons = bits_where<longest_name>(
        ampersand + 1, [](Bytes bytes) HWY_ATTR { return bytes == splat(';'); });
    if (semicolons != 0 && ampersand[1] != '#') {
      const std::size_t size = lowest_bit(semicolons) + 1;
      const Entity* const entity = index_.find(ampersand + 1, size);
      if (entity &&
          !(Picky && (rules_.keeps(entity->text) || (rules_.classic_names && !entity->classic)))) {
        return {entity->text, 1 + size};
      }
    }

    const Match found = match_reference(ampersand, rules_);
    in_runs_ += found.decodes() && is_run_shaped(ampersand);
    return found;
  }

  HWY_INLINE void write(const Match& found) {
    to_ = found.text.store(to_);
    from_ += found.length;
    escapes_ += found.decodes();
  }

  HWY_INLINE bool write_run() {
    const bool is_wide = wide_numbers_ && from_ < end_;
    const Progress run = is_wide ? wide_numbers_({from_, end_}, to_) : narrow_run();
    advance(run.consumed, run.produced);
    escapes_ += run.escapes;
    in_runs_ += run.escapes;
    return run.consumed != 0;
  }

  HWY_INLINE Progress narrow_run() {
    const std::size_t count = from_[2] == 'x' ? decode_numeric_run<16>(from_, end_, to_)
                                              : decode_numeric_run<10>(from_, end_, to_);
    return {run_reference_size * count, 3 * count, count};
  }

  HWY_INLINE void copy_up_to(const char* stop) {
    const auto gap = static_cast<std::size_t>(stop - from_);
    copy<stride>(from_, to_);
    for (std::size_t i = stride; HWY_UNLIKELY(i < gap); i += stride)
      copy<stride>(from_ + i, to_ + i);
    from_ = stop;
    to_ += gap;
  }

  HWY_INLINE void advance(std::size_t consumed, std::size_t produced) {
    from_ += consumed;
    to_ += produced;
  }

  const ReferenceRules& rules_;
  const WideNumbers wide_numbers_;
  const CommonReferences& common_ = CommonReferences::get();
  const EntityIndex& index_ = EntityIndex::get();
  const char* const end_;
  const char* from_;
  char* to_;
  std::size_t escapes_ = 0;
  /// Those of `escapes_` that runs did or could have taken.
  std::size_t in_runs_ = 0;
};

Progress decode_all(const ReferenceRules& rules, WideNumbers wide_numbers, bool& dense,
                    std::string_view in, char* out) {
  return Run<false>(rules, wide_numbers, in, out).all(dense);
}

Progress decode_some(const ReferenceRules& rules, WideNumbers wide_numbers, bool& dense,
                     std::string_view in, char* out) {
  return Run<true>(rules, wide_numbers, in, out).all(dense);
}

}  // namespace escpipe::html::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::html {

DecodeKernel::DecodeKernel(const ReferenceRules& rules)
    : rules_(rules),
      run_(rules.keep.empty() && !rules.classic_names ? ESCPIPE_CHOOSE_KERNEL(Run, decode_all)
                                                      : ESCPIPE_CHOOSE_KERNEL(Run, decode_some)) {}

}  // namespace escpipe::html
#endif
