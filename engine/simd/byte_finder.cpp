#include "engine/simd/byte_finder.hpp"

#include "engine/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/simd/byte_finder.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::simd::HWY_NAMESPACE {

/// `text` is at least 32 bytes long.
std::size_t find_byte(const ByteFinder::Tables& tables, std::string_view text) {
  const Bytes low = load_table(tables.low.entries.data());
  const Bytes high = load_table(tables.high.entries.data());
  const auto members_at = [&](std::size_t at) HWY_ATTR {
    const Bytes bytes = load(text.data() + at);
    return bits_of(hn::Not(hn::And(is_outside(bytes, low), is_outside(bytes ^ splat(0x80), high))));
  };
  const std::size_t last = text.size() - lanes;
  for (std::size_t at = 0; at < last; at += lanes) {
    if (const std::uint64_t members = members_at(at)) return at + std::countr_zero(members);
  }
  return last + std::countr_zero(members_at(last) | std::uint64_t{1} << lanes);
}

}  // namespace escpipe::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::simd {

ByteFinder::ByteFinder(const ByteSet& set)
    : set_(set), kernel_(ESCPIPE_CHOOSE_KERNEL(Kernel, find_byte)) {
  ByteSet high;
  for (std::uint8_t byte = 0; byte < 0x80; ++byte) {
    if (set.contains(byte | 0x80)) high.insert(byte);
  }
  tables_ = {AsciiTable(set), AsciiTable(high)};
}

std::size_t ByteFinder::find(std::string_view text) const {
  if (kernel_ && text.size() >= 32) return kernel_(tables_, text);
  std::size_t at = 0;
  while (at < text.size() && !set_.contains(static_cast<std::uint8_t>(text[at]))) ++at;
  return at;
}

}  // namespace escpipe::simd
#endif
