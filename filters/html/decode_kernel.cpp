#include "filters/html/decode_kernel.hpp"

#include <algorithm>

#include "engine/simd/targets.hpp"
#include "filters/html/common_references.hpp"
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
/// A block is dense if it has a reference, or a run of numeric ones, in this many bytes.
constexpr std::size_t dense_spacing = 64;

HWY_INLINE std::uint64_t ampersands_at(const char* from) {
  const std::uint64_t all =
      bits_where<stride>(from, [](Bytes bytes) HWY_ATTR { return bytes == splat('&'); });
  return all & ~(all >> 1);  // the first of "&&" begins nothing
}

HWY_NOINLINE Match match_uncommon(const char* ampersand, const ReferenceRules& rules) {
  if (ampersand[1] == '#') return match_reference(ampersand, rules);
  const std::uint64_t letters = bits_where<longest_name>(ampersand + 1, [](Bytes bytes) HWY_ATTR {
    return hn::Or(is_between(bytes, '0', '9'), is_between(bytes | splat(0x20), 'a', 'z'));
  });
  if ((letters & 1) == 0 && !rules.strict) return {ShortText::of("&"), 1};
  return match_name(ampersand, std::countr_one(letters), rules);
}

template <bool Keeps>
class Run {
 public:
  HWY_INLINE Run(const ReferenceRules& rules, std::string_view in, char* out)
      : rules_(rules), in_(in.data()), end_(in_ + in.size()), out_(out), from_(in_), to_(out) {}

  HWY_INLINE Progress all(bool& dense) {
    for (bool going = true; going && from_ < end_;) {
      const char* const start = from_;
      const std::size_t stops_before = stops_;
      const char* const block_end = std::min(start + block_size, end_);
      going = dense ? dense_block(block_end) : sparse_block(block_end);
      const auto size = static_cast<std::size_t>(from_ - start);
      if (size > 4 * dense_spacing) dense = (stops_ - stops_before) * dense_spacing >= size;
    }
    return {static_cast<std::size_t>(from_ - in_), static_cast<std::size_t>(to_ - out_),
            stops_ + escapes_beyond_stops_};
  }

 private:
  /// Copies as it looks, and pays a misprediction for each '&'.
  HWY_INLINE bool sparse_block(const char* block_end) {
    while (from_ < block_end) {
      const std::uint64_t ampersands = ampersands_at(from_);
      copy<stride>(from_, to_);
      if (HWY_LIKELY(ampersands == 0)) {
        advance(stride, stride);
        continue;
      }
      const std::size_t gap = std::countr_zero(ampersands);
      advance(gap, gap);
      if (decode_numbers() == 0 && !decode_common() && !decode_uncommon()) return false;
    }
    return true;
  }

  /// Lists the '&'s first, so that the loop over them has no branch that text can surprise.
  HWY_INLINE bool dense_block(const char* block_end) {
    const char* const start = from_;
    std::array<std::uint16_t, block_size + 8> positions;
    std::uint16_t* listed = positions.data();
    std::size_t size = 0;
    for (; start + size < block_end; size += stride) {
      listed = list_bits(ampersands_at(start + size), size, listed);
    }

    for (const std::uint16_t* position = positions.data(); position < listed;) {
      copy_up_to(start + *position);
      if (HWY_LIKELY(decode_common())) {
        ++position;
      } else if (const std::size_t count = decode_numbers()) {
        position += count;
      } else if (decode_uncommon()) {
        ++position;
      } else {
        return false;
      }
    }
    if (from_ < start + size) copy_up_to(start + size);
    return true;
  }

  HWY_INLINE void copy_up_to(const char* stop) {
    const auto gap = static_cast<std::size_t>(stop - from_);
    copy<stride>(from_, to_);
    for (std::size_t i = stride; HWY_UNLIKELY(i < gap); i += stride)
      copy<stride>(from_ + i, to_ + i);
    from_ = stop;
    to_ += gap;
  }

  HWY_INLINE bool decode_common() {
    const std::uint64_t word = load_word(from_ + 1);
    const std::uint64_t mask = CommonReferences::through_semicolon(word);
    const CommonReferences::Entry& entry = common_.candidate(word & mask);
    if (entry.key != (word & mask) || (Keeps && rules_.keeps(entry.text))) return false;
    to_ = entry.text.store(to_);
    from_ += 1 + std::popcount(mask) / 8;
    ++stops_;
    return true;
  }

  HWY_INLINE std::size_t decode_numbers() {
    if (from_[1] != '#' || from_[run_reference_size - 1] != ';') return 0;
    const std::size_t count = from_[2] == 'x' ? decode_numeric_run<16>(from_, end_, to_)
                                              : decode_numeric_run<10>(from_, end_, to_);
    advance(run_reference_size * count, 3 * count);
    stops_ += count != 0;
    escapes_beyond_stops_ += count - (count != 0);
    return count;
  }

  HWY_INLINE bool decode_uncommon() {
    const Match match = match_uncommon(from_, rules_);
    to_ = match.text.store(to_);
    from_ += match.length;
    stops_ += match.decodes();
    return !match.left_to_machine();
  }

  HWY_INLINE void advance(std::size_t consumed, std::size_t produced) {
    from_ += consumed;
    to_ += produced;
  }

  const ReferenceRules& rules_;
  const CommonReferences& common_ = CommonReferences::get();
  const char* const in_;
  const char* const end_;
  char* const out_;
  const char* from_;
  char* to_;
  /// A run of numeric references is one stop.
  std::size_t stops_ = 0;
  std::size_t escapes_beyond_stops_ = 0;
};

Progress decode_all(const ReferenceRules& rules, bool& dense, std::string_view in, char* out) {
  return Run<false>(rules, in, out).all(dense);
}

Progress decode_some(const ReferenceRules& rules, bool& dense, std::string_view in, char* out) {
  return Run<true>(rules, in, out).all(dense);
}

}  // namespace escpipe::html::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::html {

DecodeKernel::DecodeKernel(const ReferenceRules& rules)
    : rules_(rules),
      run_(rules.keep.empty() ? ESCPIPE_CHOOSE_KERNEL(Run, decode_all)
                              : ESCPIPE_CHOOSE_KERNEL(Run, decode_some)) {}

}  // namespace escpipe::html
#endif
