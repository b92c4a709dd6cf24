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

HWY_INLINE char* store_only(Bytes bytes, std::uint64_t kept, char* out) {
  const hn::Full128<std::uint8_t> sixteen;
  alignas(32) std::array<std::uint8_t, lanes> unpacked;
  hn::Store(bytes, byte_tag, unpacked.data());
  for (std::size_t group = 0; group < lanes / 8; ++group) {
    const std::size_t choice = kept >> (8 * group) & 0xFF;
    const auto shuffle = hn::LoadU(sixteen, &packing_shuffles[8 * (group % 2 * 256 + choice)]);
    const auto packed = hn::TableLookupBytes(hn::Load(sixteen, &unpacked[group / 2 * 16]), shuffle);
    hn::StoreU(packed, sixteen, reinterpret_cast<std::uint8_t*>(out));
    out += static_cast<unsigned>(std::popcount(choice));
  }
  return out;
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
  const hn::Repartition<std::uint16_t, ByteTag> pairs;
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
  std::uint64_t carried = 0;  // the digits of an escape that began in the last vector

  const auto decode_vector = [&]() HWY_ATTR {
    const Bytes bytes = load(from);
    const Bytes high = hex_values(load(from + 1));
    const Bytes low = hex_values(load(from + 2));
    const Bytes value =
        (hn::BitCast(byte_tag, hn::ShiftLeft<4>(hn::BitCast(pairs, high))) & splat(0xF0)) | low;
    ByteMask decodes = hn::And(bytes == percent, is_between(high | low, 0, 15));
    if constexpr (Careful) {
      const std::uint64_t strays = bits_of(hn::AndNot(decodes, bytes == percent));
      if ((strays & stopping_strays) | bits_of(is_non_ascii(bytes & stopping_high_bit)))
        return false;
      decodes = hn::AndNot(is_non_ascii(value & kept_high_bit),
                           hn::And(decodes, is_outside(value, kept)));
    }
    const Bytes literal = bytes ^ hn::IfThenElseZero(bytes == plus, plus_to_space);
    const std::uint64_t dropped = bits_of(decodes) * 0b110 | carried;
    to = store_only(hn::IfThenElse(decodes, value, literal), ~dropped, to);
    carried = dropped >> lanes;
    from += lanes;
    return true;
  };

  constexpr std::size_t stride = 64;
  for (bool going = true; going && from < end;) {
    if (carried == 0 && none_where<stride>(from, needs_work)) {
      copy<stride>(from, to);
      from += stride;
      to += stride;
    } else {
      for (std::size_t i = 0; going && i < stride; i += lanes) going = decode_vector();
    }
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
