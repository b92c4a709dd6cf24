#include "engine/simd/byte_finder.hpp"

#include <algorithm>

#include "engine/core/ascii.hpp"
#include "engine/simd/targets.hpp"
#include "engine/simd/wide.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/simd/byte_finder.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::simd::HWY_NAMESPACE {

/// `text` fills at least one vector. The last vector overlaps the one before, so none is partial.
template <bool Copies, class Tag>
HWY_INLINE std::size_t scan(Tag tag, const ByteFinder::Tables& tables, std::string_view text,
                            char* out) {
  const auto low = hn::LoadDup128(tag, tables.low.entries.data());
  const auto high = hn::LoadDup128(tag, tables.high.entries.data());
  const auto high_bit = hn::Load(tag, splats[0x80].bytes.data());
  const std::size_t last = text.size() - hn::MaxLanes(tag);
  for (std::size_t at = 0;; at = std::min(at + hn::MaxLanes(tag), last)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(&text[at]));
    if constexpr (Copies) hn::StoreU(bytes, tag, reinterpret_cast<std::uint8_t*>(out + at));
    const auto others = hn::And(is_outside(bytes, low), is_outside(bytes ^ high_bit, high));
    if (!hn::AllTrue(tag, others)) return at + hn::FindFirstTrue(tag, hn::Not(others));
    if (at == last) return text.size();
  }
}

template <bool Copies>
HWY_INLINE std::size_t scan(const ByteFinder::Tables& tables, std::string_view text, char* out) {
  return text.size() >= lanes ? scan<Copies>(byte_tag, tables, text, out)
                              : scan<Copies>(hn::Full128<std::uint8_t>(), tables, text, out);
}

/// Most long searches go far, and most sets have all or none of the bytes above 7F. So it first
/// skips with half the look-ups.
template <bool Copies>
HWY_INLINE std::size_t search(const ByteFinder::Tables& tables, std::string_view text, char* out) {
  constexpr std::size_t stride = 64;
  const auto skip_and_scan = [&](const auto& is_member) HWY_ATTR {
    std::size_t at = 0;
    for (; at + stride + lanes <= text.size(); at += stride) {
      if constexpr (Copies) copy<stride>(&text[at], out + at);
      if (!none_where<stride>(&text[at], is_member))
        return at + lowest_bit(bits_where<stride>(&text[at], is_member));
    }
    return at + scan<Copies>(tables, text.substr(at), Copies ? out + at : nullptr);
  };
  if (text.size() >= stride + lanes) {
    const Bytes low = load_table(tables.low.entries.data());
    if (tables.has_no_high)
      return skip_and_scan([&](Bytes bytes) HWY_ATTR { return hn::Not(is_outside(bytes, low)); });
    if (tables.has_all_high)
      return skip_and_scan([&](Bytes bytes) HWY_ATTR { return is_outside(bytes, hn::Not(low)); });
  }
  return scan<Copies>(tables, text, out);
}

std::size_t find_byte(const ByteFinder::Tables& tables, std::string_view text, char* /*out*/) {
  return search<false>(tables, text, nullptr);
}

/// `text` is at least 64 bytes long. The last 64 overlap those before, less what is counted
/// already.
std::size_t count_in_vectors(std::string_view text, char byte) {
  const Bytes wanted = splat(byte);
  const auto is_wanted = [&](Bytes bytes) HWY_ATTR { return bytes == wanted; };
  const std::size_t last = text.size() - 64;
  std::size_t count = 0;
  std::size_t at = 0;
  // Each lane keeps a count of its own, for as long as a byte can hold it.
  for (constexpr std::size_t run = 128 * lanes; at + run <= last; at += run) {
    Bytes counts = hn::Zero(byte_tag);
    HWY_UNROLL(4)
    for (std::size_t offset = 0; offset < run; offset += lanes) {
      counts -= hn::VecFromMask(byte_tag, is_wanted(load(&text[at + offset])));
    }
    const auto sums = hn::SumsOf8(counts);
    count += hn::GetLane(hn::SumOfLanes(hn::DFromV<decltype(sums)>(), sums));
  }
  for (; at < last; at += 64) count += std::popcount(bits_where<64>(&text[at], is_wanted));
  return count + std::popcount(bits_where<64>(&text[last], is_wanted) >> (at - last));
}

std::size_t copy_until_byte(const ByteFinder::Tables& tables, std::string_view text, char* out) {
  return search<true>(tables, text, out);
}

}  // namespace escpipe::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE && ESCPIPE_HAS_WIDE
namespace escpipe::simd::wide {

/// Masks spare a short text the branches on its length.
ESCPIPE_WIDE std::size_t copy_until_byte(const ByteFinder::Tables& tables, std::string_view text,
                                         char* out) {
  const Bytes low = load_table(tables.low.entries.data());
  const Bytes high = load_table(tables.high.entries.data());
  const auto members = [&](Bytes bytes) ESCPIPE_WIDE {
    return is_inside(bytes, low) | is_inside(bytes ^ splat(0x80), high);
  };
  std::size_t at = 0;
  for (; text.size() - at >= 2 * lanes; at += lanes) {
    const Bytes bytes = load(&text[at]);
    store(bytes, out + at);
    if (const Mask found = members(bytes); found != 0) return at + std::countr_zero(found);
  }
  const std::size_t split = std::min(at + lanes, text.size());
  const auto copy_part = [&](std::size_t from, std::size_t end) ESCPIPE_WIDE {
    const Mask within = first_lanes(end - from);
    const Bytes bytes = _mm512_maskz_loadu_epi8(within, text.data() + from);
    _mm512_mask_storeu_epi8(out + from, within, bytes);
    return static_cast<std::size_t>(std::countr_zero(members(bytes) | ~within));
  };
  const std::size_t first = copy_part(at, split);
  const std::size_t second = copy_part(split, text.size());
  return at + first + first / lanes * second;
}

}  // namespace escpipe::simd::wide
#endif

#if HWY_ONCE
namespace escpipe::simd {

ByteFinder::ByteFinder(const ByteSet& set)
    : set_(set),
      find_kernel_(ESCPIPE_CHOOSE_KERNEL(Kernel, find_byte)),
      copy_kernel_(
          ESCPIPE_WIDE_OR(wide::copy_until_byte, ESCPIPE_CHOOSE_KERNEL(Kernel, copy_until_byte))) {
  ByteSet high;
  for (std::uint8_t byte = 0; byte < 0x80; ++byte) {
    if (set.contains(byte | 0x80)) high.insert(byte);
    if (set.contains(byte) && set == ByteSet::range(byte, byte)) only_ = static_cast<char>(byte);
  }
  tables_ = {AsciiTable(set), AsciiTable(high), high.empty(), high == ascii::all};
}

std::size_t ByteFinder::find(std::string_view text) const {
  if (only_) return std::min(text.find(*only_), text.size());
  if (find_kernel_ && text.size() >= shortest_vector) return find_kernel_(tables_, text, nullptr);
  std::size_t at = 0;
  while (at < text.size() && !set_.contains(static_cast<std::uint8_t>(text[at]))) ++at;
  return at;
}

std::size_t count_byte(std::string_view text, char byte) {
  using Count = std::size_t (*)(std::string_view, char);
  static const Count kernel = ESCPIPE_CHOOSE_KERNEL(Count, count_in_vectors);
  return kernel && text.size() >= 64 ? kernel(text, byte) : std::ranges::count(text, byte);
}

}  // namespace escpipe::simd
#endif
