// For kernels that decode escapes of hex digits in every lane at once, and then close the gaps.
// Included once for each Highway target.
#if defined(ESCPIPE_SIMD_ESCAPES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESCPIPE_SIMD_ESCAPES_INL
#undef ESCPIPE_SIMD_ESCAPES_INL
#else
#define ESCPIPE_SIMD_ESCAPES_INL
#endif

#include "engine/simd/bytes-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::simd::HWY_NAMESPACE {

/// The bytes that are decided together, as the bits of one word.
inline constexpr std::size_t word_bits = 64;

/// For each choice of bytes to keep from eight, the shuffle that packs them: first for the low half
/// of 16 bytes, then for the high. Highway's own Compress is several times slower on bytes.
inline constexpr auto packing_shuffles = [] {
  std::array<std::uint8_t, 8 * (2 * 256 + 1)> shuffles{};  // one spare, since 16 bytes are loaded
  for (unsigned entry = 0; entry < 2 * 256; ++entry) {
    for (unsigned from = 0, to = 8 * entry; from < 8; ++from) {
      if ((entry >> from & 1) != 0) shuffles[to++] = entry / 256 * 8 + from;
    }
  }
  return shuffles;
}();

/// Writes the bytes whose bits are set in `kept`, and returns their end. Needs room for all.
HWY_INLINE char* store_only(const std::array<char, word_bits>& bytes, std::uint64_t kept,
                            char* out) {
  const hn::Full128<std::uint8_t> sixteen;
  const auto* const unpacked = reinterpret_cast<const std::uint8_t*>(bytes.data());
  for (std::size_t group = 0; group < word_bits / 8; ++group) {
    const std::size_t choice = kept >> (8 * group) & 0xFF;
    const auto shuffle = hn::LoadU(sixteen, &packing_shuffles[8 * (group % 2 * 256 + choice)]);
    const auto packed = hn::TableLookupBytes(hn::Load(sixteen, unpacked + group / 2 * 16), shuffle);
    hn::StoreU(hn::LowerHalf(packed), hn::Full64<std::uint8_t>(),
               reinterpret_cast<std::uint8_t*>(out));
    out += static_cast<unsigned>(std::popcount(choice));
  }
  return out;
}

/// Lane i is bit i.
HWY_INLINE ByteMask mask_of(std::uint64_t bits) {
  return hn::LoadMaskBits(byte_tag, reinterpret_cast<const std::uint8_t*>(&bits));
}

/// Each byte shifted by itself: to the left, or to the right if `Bits` is negative.
template <int Bits>
HWY_INLINE Bytes shifted(Bytes bytes) {
  const auto pairs = hn::BitCast(hn::Repartition<std::uint16_t, ByteTag>(), bytes);
  if constexpr (Bits < 0) {
    return hn::BitCast(byte_tag, hn::ShiftRight<-Bits>(pairs)) & splat(0xFF >> -Bits);
  } else {
    return hn::BitCast(byte_tag, hn::ShiftLeft<Bits>(pairs)) & splat(0xFF << Bits & 0xFF);
  }
}

/// The value of each hex digit. Any other byte gives more than 15.
HWY_INLINE Bytes hex_values(Bytes bytes) {
  // A digit lands on F6-FF and a letter on 0-5; saturation then sends all else out of range.
  const Bytes digit = hn::SaturatedSub(bytes + splat(0xFF - '9'), splat(6)) - splat(0xF0);
  const Bytes letter = hn::SaturatedAdd((bytes & splat(0xDF)) - splat('A'), splat(10));
  return hn::Min(digit, letter);
}

}  // namespace escpipe::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
