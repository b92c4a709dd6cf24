#include "filters/url/percent_decode_kernel.hpp"

#include "engine/core/ascii.hpp"
#include "engine/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/url/percent_decode_kernel.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::url::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

constexpr std::size_t stride = 64;

/// For each choice of bytes to keep from eight, the shuffle that packs them: first for the low half
/// of 16 bytes, then for the high. Highway's own Compress is several times slower on bytes.
constexpr auto packing_shuffles = [] {
  std::array<std::uint8_t, 8 * (2 * 256 + 1)> shuffles{};  // one spare, since 16 bytes are loaded
  for (unsigned entry = 0; entry < 2 * 256; ++entry) {
    for (unsigned from = 0, to = 8 * entry; from < 8; ++from) {
      if ((entry >> from & 1) != 0) shuffles[to++] = entry / 256 * 8 + from;
    }
  }
  return shuffles;
}();

HWY_INLINE char* store_only(const std::array<char, stride>& bytes, std::uint64_t kept, char* out) {
  const hn::Full128<std::uint8_t> sixteen;
  const auto* const unpacked = reinterpret_cast<const std::uint8_t*>(bytes.data());
  for (std::size_t group = 0; group < stride / 8; ++group) {
    const std::size_t choice = kept >> (8 * group) & 0xFF;
    const auto shuffle = hn::LoadU(sixteen, &packing_shuffles[8 * (group % 2 * 256 + choice)]);
    const auto packed = hn::TableLookupBytes(hn::Load(sixteen, unpacked + group / 2 * 16), shuffle);
    hn::StoreU(hn::LowerHalf(packed), hn::Full64<std::uint8_t>(),
               reinterpret_cast<std::uint8_t*>(out));
    out += static_cast<unsigned>(std::popcount(choice));
  }
  return out;
}

HWY_INLINE Bytes shift_into_high_nibbles(Bytes nibbles) {
  const hn::Repartition<std::uint16_t, ByteTag> pairs;
  return hn::BitCast(byte_tag, hn::ShiftLeft<4>(hn::BitCast(pairs, nibbles))) & splat(0xF0);
}

/// The value of each hex digit. Any other byte gives more than 15.
HWY_INLINE Bytes hex_values(Bytes bytes) {
  // A digit lands on F6-FF and a letter on 0-5; saturation then sends all else out of range.
  const Bytes digit = hn::SaturatedSub(bytes + splat(0xFF - '9'), splat(6)) - splat(0xF0);
  const Bytes letter = hn::SaturatedAdd((bytes & splat(0xDF)) - splat('A'), splat(10));
  return hn::Min(digit, letter);
}

/// Valid escapes cannot overlap, so every lane is decided at once from the two bytes after it.
template <bool Careful>
HWY_INLINE Progress decode(const PercentDecodeKernel& kernel, std::string_view in,
                           char* const out) {
  const PercentDecodeKernel::Settings& settings = kernel.settings();
  const Bytes kept = load_table(kernel.kept().entries.data());
  const Bytes kept_high_bit = splat(settings.keep.contains(0x80) ? 0x80 : 0);
  const Bytes stopping_high_bit = splat(settings.stop_at_non_ascii ? 0x80 : 0);
  const std::uint64_t stopping_strays = settings.stop_at_stray ? ~std::uint64_t{0} : 0;
  const Bytes percent = splat('%');
  const Bytes plus = splat(settings.plus ? '+' : '%');
  const Bytes plus_to_space = splat(settings.plus ? '+' ^ ' ' : 0);

  const auto needs_work = [&](Bytes bytes) HWY_ATTR {
    const ByteMask escapes = hn::Or(bytes == percent, bytes == plus);
    return Careful ? hn::Or(escapes, is_non_ascii(bytes & stopping_high_bit)) : escapes;
  };

  const char* from = in.data();
  const char* const end = from + in.size();
  char* to = out;
  std::uint64_t carried = 0;  // the digits of an escape that began in the last stride
  for (; from < end; from += stride) {
    if (carried == 0 && none_where<stride>(from, needs_work)) {
      copy<stride>(from, to);
      to += stride;
      continue;
    }

    alignas(32) std::array<char, stride> decoded;
    std::uint64_t escapes = 0;
    std::uint64_t stops = 0;
    for (std::size_t i = 0; i < stride; i += lanes) {
      const Bytes bytes = load(from + i);
      const Bytes high = hex_values(load(from + i + 1));
      const Bytes low = hex_values(load(from + i + 2));
      const Bytes value = shift_into_high_nibbles(high) | low;
      ByteMask decodes = hn::And(bytes == percent, is_between(high | low, 0, 15));
      if constexpr (Careful) {
        stops |= bits_of(hn::AndNot(decodes, bytes == percent)) & stopping_strays;
        stops |= bits_of(is_non_ascii(bytes & stopping_high_bit));
        decodes = hn::And(decodes, is_outside(value, kept));
        decodes = hn::AndNot(is_non_ascii(value & kept_high_bit), decodes);
      }
      const Bytes literal = bytes ^ hn::IfThenElseZero(bytes == plus, plus_to_space);
      store(hn::IfThenElse(decodes, value, literal), &decoded[i]);
      escapes |= bits_of(decodes) << i;
    }
    if (stops != 0) break;
    to = store_only(decoded, ~(carried | escapes << 1 | escapes << 2), to);
    carried = (escapes >> 63) | (escapes >> 62);
  }
  const auto consumed = static_cast<std::size_t>(from - in.data() + std::popcount(carried));
  const auto produced = static_cast<std::size_t>(to - out);
  return {consumed, produced, (consumed - produced) / 2};
}

Progress decode_all(const PercentDecodeKernel& kernel, std::string_view in, char* out) {
  return decode<false>(kernel, in, out);
}

Progress decode_some(const PercentDecodeKernel& kernel, std::string_view in, char* out) {
  return decode<true>(kernel, in, out);
}

}  // namespace escpipe::url::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::url {

PercentDecodeKernel::PercentDecodeKernel(const Settings& settings)
    : settings_(settings), kept_(settings.keep) {
  const bool all = settings.keep.empty() && !settings.stop_at_stray && !settings.stop_at_non_ascii;
  run_ = all ? ESCPIPE_CHOOSE_KERNEL(Run, decode_all) : ESCPIPE_CHOOSE_KERNEL(Run, decode_some);
}

void PercentDecodeKernel::rewind(Progress& progress, const char* in, std::size_t count) const {
  const auto is_decoded = [this](const char* escape) {
    return escape[0] == '%' && ascii::is_hex_digit(escape[1]) && ascii::is_hex_digit(escape[2]) &&
           !settings_.keep.contains(ascii::digit_value(escape[1]) * 16 +
                                    ascii::digit_value(escape[2]));
  };
  for (; count > 0; --count, --progress.produced) {
    const bool escaped = progress.consumed >= 3 && is_decoded(in + progress.consumed - 3);
    progress.consumed -= escaped ? 3 : 1;
    progress.escapes -= escaped ? 1 : 0;
  }
}

}  // namespace escpipe::url
#endif
