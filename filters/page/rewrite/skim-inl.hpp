// Passes text and the tags that cannot matter to a rewriter, with no branch for each tag. Included
// once for each Highway target.
//
// It takes for granted that all markup is of the usual form, `<name name="value" name>`, and turns
// the bit masks of 64 bytes into masks of tags and values by subtraction. The first byte that
// belies this ends the skimming, so all that was assumed before it holds.
#if defined(ESCPIPE_PAGE_SKIM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESCPIPE_PAGE_SKIM_INL
#undef ESCPIPE_PAGE_SKIM_INL
#else
#define ESCPIPE_PAGE_SKIM_INL
#endif

#include <bit>
#include <cstdint>
#include <utility>

#include "filters/page/parse/elements.hpp"
#include "filters/page/parse/walk-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::page::HWY_NAMESPACE {

/// Marks the bytes from each start up to the next end, block after block. An end with no start is
/// marked itself, and a second start is not.
class Spans {
 public:
  HWY_INLINE std::uint64_t operator()(std::uint64_t starts, std::uint64_t ends) {
    const std::uint64_t inside = ends - starts - open_;
    open_ = (inside & ~ends) >> (block - 1);
    return inside;
  }

 private:
  std::uint64_t open_ = 0;
};

/// Marks the bytes that follow those marked, block after block.
class After {
 public:
  HWY_INLINE std::uint64_t operator()(std::uint64_t bits) {
    return bits << 1 | std::exchange(last_, bits >> (block - 1));
  }

 private:
  std::uint64_t last_ = 0;
};

/// Where a tag name could begin that surely is not one of `ElementTable::notable`.
HWY_INLINE std::uint64_t dull_names(const char* at) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < block; i += lanes) {
    Bytes groups = splat(0xFF);
    for (std::size_t letter = 0; letter < PrefixFilter::length; ++letter) {
      groups &= hn::TableLookupBytes(load_table(elements.notable().groups[letter].data()),
                                     low_nibbles(load(at + i + letter)));
    }
    const ByteMask is_letter = is_between(load(at + i) | splat(0x20), 'a', 'z');
    bits |= bits_of(hn::And(is_letter, groups == hn::Zero(byte_tag))) << i;
  }
  return bits;
}

/// From between tokens, goes to the `<` of the first tag that is notable, unusual or cut off, or
/// else of the last one before `end`. With no such tag, stays.
HWY_INLINE const char* skim(const char* at, const char* end) {
  const char* last_tag = at;
  Spans values;
  Spans tags;
  Spans tag_names;
  After after_equals;
  After after_assignment;
  After after_no_name;
  for (; at < end; at += block) {
    const std::uint64_t quotes = bits_for<'"'>(at);
    const std::uint64_t equals = bits_for<'='>(at);
    const std::uint64_t opening = quotes & after_equals(equals);
    const std::uint64_t closing = quotes & ~opening;
    const std::uint64_t quoted = values(opening, closing);
    const std::uint64_t starts = bits_for<'<'>(at) & ~quoted;
    const std::uint64_t ends = bits_for<'>'>(at) & ~quoted;
    const std::uint64_t in_tag = tags(starts, ends);
    const std::uint64_t assigning = equals & in_tag & ~quoted;
    const std::uint64_t no_name =
        tag_names(starts, ends | bits_for<' ', '\n'>(at)) |
        after_no_name(bits_where<block>(at, UnusualInName<'/'>{}) | quotes);
    const std::uint64_t dull = dull_names(at + 1);

    std::uint64_t stops = (after_assignment(assigning) ^ opening) |  // `=` and `"` go together.
                          (closing & quoted & in_tag) |              // A quote closes nothing.
                          (assigning & no_name) |                    // No name precedes `=`.
                          (starts & ~in_tag) |                       // A tag holds `<`.
                          (starts & ~(dull | (bits_for<'/'>(at + 1) & dull >> 1)));
    if (end - at < static_cast<std::ptrdiff_t>(block)) stops |= std::uint64_t{1} << (end - at - 1);
    const std::uint64_t passed = starts & in_tag & (stops ^ (stops - 1));
    last_tag = passed != 0 ? at + std::bit_width(passed) - 1 : last_tag;
    if (stops != 0) break;
  }
  return last_tag;
}

}  // namespace escpipe::page::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
