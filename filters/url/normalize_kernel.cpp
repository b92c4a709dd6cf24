#include "filters/url/normalize_kernel.hpp"

#include "engine/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/url/normalize_kernel.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/escapes-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::url::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

Progress copy_normal(const NormalizeTables& tables, std::string_view in, char* out) {
  const Bytes literal = load_table(tables.literal.entries.data());
  const Bytes decoded = load_table(tables.decoded.entries.data());

  std::size_t at = 0;
  std::size_t count = 0;
  std::uint64_t carried = 0;  // the digits of an escape that began in the last word
  while (at + word_bits + 2 <= in.size()) {
    const char* const from = &in[at];
    std::uint64_t escapes = 0;
    std::uint64_t not_literal = 0;
    std::uint64_t lower_case = 0;
    for (std::size_t i = 0; i < word_bits; i += lanes) {
      const Bytes bytes = load(from + i);
      const Bytes high = hex_values(load(from + i + 1));
      const Bytes low = hex_values(load(from + i + 2));
      const ByteMask is_escape = hn::And(bytes == splat('%'), is_between(high | low, 0, 15));
      escapes |= bits_of(hn::And(is_escape, is_outside(shifted<4>(high) | low, decoded))) << i;
      not_literal |= bits_of(is_outside(bytes, literal)) << i;
      lower_case |= bits_of(is_between(bytes, 'a', 'f')) << i;
      store(bytes, out + at + i);
    }
    lower_case &= carried | escapes << 1 | escapes << 2;
    for (std::size_t i = 0; lower_case != 0 && i < word_bits; i += lanes) {
      store(load(from + i) ^ hn::IfThenElseZero(mask_of(lower_case >> i), splat('a' ^ 'A')),
            out + at + i);
    }
    if (const std::uint64_t stops = not_literal & ~escapes; stops != 0) {
      at += lowest_bit(stops);
      return {at, at, count + std::popcount(escapes & (stops ^ (stops - 1)))};
    }
    at += word_bits;
    count += std::popcount(escapes);
    carried = (escapes >> 63) | (escapes >> 62);
    if (escapes == 0) break;
  }
  if (carried == 0) return {at, at, count};
  at -= 3 - std::popcount(carried);
  return {at, at, count - 1};
}

}  // namespace escpipe::url::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::url {

NormalizeKernel choose_normalize_kernel() {
  return ESCPIPE_CHOOSE_KERNEL(NormalizeKernel, copy_normal);
}

}  // namespace escpipe::url
#endif
