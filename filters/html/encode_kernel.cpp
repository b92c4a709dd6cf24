#include "filters/html/encode_kernel.hpp"

#include <algorithm>

#include "engine/core/ascii.hpp"
#include "engine/simd/targets.hpp"
#include "filters/charset/utf8.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/html/encode_kernel.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::html::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

constexpr std::size_t encode_block_size = 2048;

/// Lists where the triggers are, and the last byte of every 64 too, as its own replacement. Then
/// one copy of 64 bytes spans any gap, and the loop over the list has no branch on the data.
template <bool ReadsCharacters>
HWY_INLINE Progress encode(const Escaper& escaper, std::string_view in, char* const out) {
  constexpr std::size_t stride = 64;
  const Bytes markup = load_table(escaper.ascii_triggers().entries.data());
  const auto is_trigger = [&](Bytes bytes) HWY_ATTR {
    const ByteMask is_markup = hn::Not(is_outside(bytes, markup));
    return ReadsCharacters ? hn::Or(is_markup, is_non_ascii(bytes)) : is_markup;
  };

  const char* from = in.data();
  const char* const end = from + in.size();
  char* to = out;
  std::size_t escapes = 0;
  const auto progress = [&] {
    return Progress{static_cast<std::size_t>(from - in.data()), static_cast<std::size_t>(to - out),
                    escapes};
  };

  while (from < end) {
    const char* const start = from;
    const std::size_t size = std::min<std::size_t>(end - start, encode_block_size);
    std::array<std::uint16_t, encode_block_size + 8> positions;
    std::uint16_t* listed = positions.data();
    for (std::size_t at = 0; at < size; at += stride) {
      const std::uint64_t triggers = bits_where<stride>(start + at, is_trigger);
      if constexpr (!ReadsCharacters) escapes += std::popcount(triggers);
      listed = list_bits(triggers | std::uint64_t{1} << (stride - 1), at, listed);
    }

    for (const std::uint16_t* position = positions.data(); position < listed; ++position) {
      const char* const trigger = start + *position;
      copy<stride>(from, to);
      to += trigger - from;
      ShortText replacement = escaper.replacement(*trigger);
      if (!ReadsCharacters || !replacement.empty()) {
        if constexpr (ReadsCharacters) escapes += replacement.size() > 1;
        to = replacement.store(to);
        from = trigger + 1;
        continue;
      }

      from = trigger;
      const charset::Character character =
          charset::read_utf8({from, charset::Character::max_length}, false);
      if (character.kind != charset::Character::valid) return progress();
      char* const written = escaper.write_reference(character.code_point, to);
      escapes += written != to;
      to = written != to ? written : std::copy_n(from, character.length, to);
      from += character.length;
      position += character.length - 1;  // its other bytes are listed too
    }
  }
  return progress();
}

Progress encode_bytes(const Escaper& escaper, std::string_view in, char* out) {
  return encode<false>(escaper, in, out);
}

Progress encode_characters(const Escaper& escaper, std::string_view in, char* out) {
  return encode<true>(escaper, in, out);
}

}  // namespace escpipe::html::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::html {

EncodeKernel choose_encode_kernel(const Escaper& escaper) {
  return (escaper.triggers() - ascii::all).empty()
             ? ESCPIPE_CHOOSE_KERNEL(EncodeKernel, encode_bytes)
             : ESCPIPE_CHOOSE_KERNEL(EncodeKernel, encode_characters);
}

}  // namespace escpipe::html
#endif
