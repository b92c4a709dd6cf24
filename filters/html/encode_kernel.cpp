#include "filters/html/encode_kernel.hpp"

#include <algorithm>
#include <utility>

#include "engine/core/ascii.hpp"
#include "engine/simd/targets.hpp"
#include "engine/simd/wide.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/html/encode_kernel.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"
#include "filters/charset/characters-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::html::HWY_NAMESPACE {

using namespace charset::HWY_NAMESPACE;

constexpr std::size_t span_of_copy = 64;

/// Where the triggers are in one block, and the last byte of every 64 too, as its own replacement.
/// Then one copy spans any gap, and a loop over the list needs no branch on the data.
class TriggerList {
 public:
  static constexpr std::size_t block_size = 2048;

  template <class Test>
  HWY_INLINE TriggerList(const char* block, const char* input_end, const Test& is_trigger) {
    const std::size_t size = std::min<std::size_t>(input_end - block, block_size);
    std::array<std::uint64_t, block_size / span_of_copy> triggers;
    const std::size_t spans = (size + span_of_copy - 1) / span_of_copy;
    for (std::size_t i = 0; i < spans; ++i) {
      triggers[i] = bits_where<span_of_copy>(block + i * span_of_copy, is_trigger);
      trigger_count_ += std::popcount(triggers[i]);
    }
    for (std::size_t i = 0; i < spans; ++i) {
      end_ = list_bits(triggers[i] | std::uint64_t{1} << 63, i * span_of_copy, end_);
    }
    end_[0] = end_[1] = 0;
  }

  /// Two harmless entries follow the end.
  const std::uint16_t* begin() const { return positions_.data(); }
  const std::uint16_t* end() const { return end_; }
  std::size_t trigger_count() const { return trigger_count_; }

 private:
  std::array<std::uint16_t, block_size + 8> positions_;
  std::uint16_t* end_ = positions_.data();
  std::size_t trigger_count_ = 0;
};

/// For rules that escape ASCII alone.
Progress encode_bytes(const Escaper& escaper, std::string_view in, char* const out) {
  const Bytes markup = load_table(escaper.ascii_triggers().entries.data());
  const auto is_trigger = [&](Bytes bytes) HWY_ATTR { return hn::Not(is_outside(bytes, markup)); };

  const char* from = in.data();
  const char* const end = from + in.size();
  char* to = out;
  std::size_t escapes = 0;
  while (from < end) {
    const char* const block = from;
    const TriggerList list(block, end, is_trigger);
    escapes += list.trigger_count();

    // Each turn loads for the next two, ahead of its own stores.
    const char* trigger = block + list.begin()[0];
    const char* next_trigger = block + list.begin()[1];
    ShortText replacement = escaper.replacement(*trigger);
    for (const std::uint16_t& position : list) {
      const char* const later_trigger = block + (&position)[2];
      const ShortText next_replacement = escaper.replacement(*next_trigger);
      prefetch_ahead(from, to);
      copy<span_of_copy>(from, to);
      to = std::exchange(replacement, next_replacement).store(to + (trigger - from));
      from = std::exchange(trigger, std::exchange(next_trigger, later_trigger)) + 1;
    }
  }
  return Progress::between(in.data(), from, out, to, escapes);
}

/// Moves past one byte or character, and writes what it becomes. Leaves invalid UTF-8 to the
/// machine.
HWY_INLINE bool encode_one(const Escaper& escaper, const char*& from, char*& to,
                           std::size_t& escapes) {
  if (const ShortText replacement = escaper.replacement(*from); !replacement.empty()) {
    escapes += replacement.size() > 1;
    to = replacement.store(to);
    ++from;
    return true;
  }
  return with_utf8_character(from, [&](char32_t c) ESCPIPE_INLINED {
    char* const written = escaper.write_reference(c, to);
    escapes += written != to;
    to = written != to ? written : charset::to_utf8(c).store(to);
    return true;
  });
}

/// Where few characters are escaped. `may_be_escaped` tests their first bytes.
template <class Test>
HWY_INLINE Progress encode_sparse(const Escaper& escaper, std::string_view in, char* const out,
                                  const Test& may_be_escaped) {
  const Bytes markup = load_table(escaper.ascii_triggers().entries.data());
  const auto is_trigger = [&](Bytes bytes) HWY_ATTR {
    return hn::Or(hn::Not(is_outside(bytes, markup)), may_be_escaped(bytes));
  };

  const char* from = in.data();
  const char* const end = from + in.size();
  char* to = out;
  std::size_t escapes = 0;
  while (from < end) {
    const char* const block = from;
    for (const std::uint16_t position : TriggerList(block, end, is_trigger)) {
      if (block + position < from) continue;  // within the last character
      copy<span_of_copy>(from, to);
      to += block + position - from;
      from = block + position;
      if (!encode_one(escaper, from, to, escapes))
        return Progress::between(in.data(), from, out, to, escapes);
    }
  }
  return Progress::between(in.data(), from, out, to, escapes);
}

/// Where the triggers are too many to be worth listing.
Progress encode_dense(const Escaper& escaper, std::string_view in, char* out) {
  const Bytes markup = load_table(escaper.ascii_triggers().entries.data());
  const auto is_markup = [&](Bytes bytes) HWY_ATTR { return hn::Not(is_outside(bytes, markup)); };
  const auto find = [&](const char* span) ESCPIPE_INLINED {
    return bits_where<span_size>(span, is_markup) | utf8_start_bits(span);
  };
  std::size_t escapes = 0;
  const auto rewrite = [&](const char*& from, char*& to)
                           ESCPIPE_INLINED { return encode_one(escaper, from, to, escapes); };
  const Progress progress = rewrite_characters(in, out, find, rewrite);
  return {progress.consumed, progress.produced, escapes};
}

/// For rules that also escape some of Latin-1, and perhaps the characters above U+FFFF.
Progress encode_few_scripts(const Escaper& escaper, std::string_view in, char* out) {
  return encode_sparse(escaper, in, out, [](Bytes bytes) HWY_ATTR {
    return hn::Or(is_between(bytes, 0xC2, 0xC3), is_between(bytes, 0xF0, 0xF4));
  });
}

/// For rules that escape every script.
Progress encode_all_scripts(const Escaper& escaper, std::string_view in, char* out) {
  const auto any_script = [](Bytes bytes) HWY_ATTR { return is_non_ascii(bytes); };
  Progress total;
  while (total.consumed < in.size()) {
    const std::string_view block = in.substr(total.consumed, TriggerList::block_size);
    std::size_t non_ascii = 0;
    for (std::size_t at = 0; at < block.size(); at += span_size) {
      non_ascii += std::popcount(non_ascii_bits(&block[at]));
    }
    const Progress more = non_ascii > block.size() / 16
                              ? encode_dense(escaper, block, out + total.produced)
                              : encode_sparse(escaper, block, out + total.produced, any_script);
    total += more;
    if (more.consumed < block.size()) break;
  }
  return total;
}

}  // namespace escpipe::html::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE && ESCPIPE_HAS_WIDE
namespace escpipe::html::wide {

using namespace simd::wide;

/// Spreads each byte over as many lanes as "&quot;" has, and then drops those that it does not
/// need.
ESCPIPE_WIDE Progress encode_bytes(const Escaper& escaper, std::string_view in, char* const out) {
  constexpr std::size_t width = 6;
  constexpr std::size_t per_vector = lanes / width;
  constexpr std::size_t stride = width * per_vector;
  constexpr Mask firsts = 0x0041041041041041;
  // The references, in rows of eight after an empty one. No two of their bytes share a low nibble.
  static constexpr std::string_view markup = "&<>\"'";
  alignas(lanes) static constexpr auto rows = tabulate([](std::size_t i) {
    const std::size_t row = i / 8;
    return row == 0 || row > markup.size() || i % 8 >= width
               ? 0
               : ShortText::of(reference_for(markup[row - 1]))[i % 8];
  });
  alignas(lanes) static constexpr auto row_of_nibble = tabulate([](std::size_t i) {
    const auto has_nibble = [i](std::uint8_t byte) { return byte % 16U == i % 16; };
    return 8 * (std::ranges::find_if(markup, has_nibble) - markup.begin() + 1);
  });
  alignas(lanes) static constexpr auto columns =
      tabulate([](std::size_t i) { return i < stride ? i % width : 7; });
  alignas(lanes) static constexpr auto sources = tabulate<width * lanes>([](std::size_t i) {
    return i / lanes * per_vector + i % lanes / width + (i % lanes % width == 0 ? 0 : lanes);
  });
  const Bytes references = load(rows.data());
  const Bytes triggers = load_table(escaper.ascii_triggers().entries.data());

  Progress done;
  char* to = out;
  for (; done.consumed < in.size(); done.consumed += stride) {
    const Bytes bytes = load(in.data() + done.consumed);
    const Mask escaped = is_inside(bytes, triggers) & first_lanes(stride);
    if (escaped == 0) {
      store(bytes, to);
      to += stride;
      continue;
    }
    done.escapes += std::popcount(escaped);
    const Bytes first = select(escaped, splat('&'), bytes);
    const Bytes row = _mm512_maskz_permutexvar_epi8(escaped, bytes, load(row_of_nibble.data()));
    for (std::size_t part = 0; part < width; ++part) {
      const Bytes spread = look_up(first, row, load(&sources[part * lanes])) | load(columns.data());
      const Bytes text = _mm512_mask_permutexvar_epi8(spread, ~firsts, spread, references);
      to = store_only(text, is_non_zero(text) | firsts, to);
    }
  }
  done.produced = to - out;
  return done;
}

}  // namespace escpipe::html::wide
#endif

#if HWY_ONCE
namespace escpipe::html {

EncodeKernel choose_encode_kernel(const Escaper& escaper) {
  if ((escaper.triggers() - ascii::all).empty())
    return ESCPIPE_WIDE_OR(wide::encode_bytes, ESCPIPE_CHOOSE_KERNEL(EncodeKernel, encode_bytes));
  return escaper.escapes_all_scripts() ? ESCPIPE_CHOOSE_KERNEL(EncodeKernel, encode_all_scripts)
                                       : ESCPIPE_CHOOSE_KERNEL(EncodeKernel, encode_few_scripts);
}

}  // namespace escpipe::html
#endif
