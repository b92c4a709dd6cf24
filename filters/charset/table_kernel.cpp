#include "filters/charset/table_kernel.hpp"

#include "engine/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/charset/table_kernel.cpp"
#include <hwy/foreach_target.h>

#include "filters/charset/characters-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::charset::HWY_NAMESPACE {

/// Writes what a table gave, unless that was nothing.
HWY_INLINE bool write_utf8(char16_t c, char*& to) {
  if (HWY_LIKELY(c >= 0x800)) {
    to = to_utf8(c).store(to);
    return true;
  }
  if (c < 0x80) return false;
  to = to_utf8(c).store(to);
  return true;
}

/// Every other byte of each run of non-ASCII bytes, from its first. The byte before a run is ASCII
/// or a trail byte, so a run always begins with a lead.
HWY_INLINE std::uint64_t lead_bits(const char* span) {
  constexpr std::uint64_t even = 0x5555555555555555;
  const std::uint64_t high = non_ascii_bits(span);
  const std::uint64_t run_starts = high & ~(high << 1);
  // Adding its first bit to a run clears the run.
  const std::uint64_t runs_from_odd = high & (high + (run_starts & even));
  return high & (even ^ runs_from_odd);
}

Progress decode_bytes(CodeTable characters, std::string_view in, char* out) {
  const auto find = [](const char* span) HWY_ATTR { return non_ascii_bits(span); };
  return rewrite_characters(in, out, find, [&](const char*& from, char*& to) HWY_ATTR {
    if (!write_utf8(characters[static_cast<std::uint8_t>(*from)], to)) return false;
    ++from;
    return true;
  });
}

Progress decode_pairs(CodeTable characters, std::string_view in, char* out) {
  const auto find = [](const char* span) HWY_ATTR { return lead_bits(span); };
  return rewrite_characters(in, out, find, [&](const char*& from, char*& to) HWY_ATTR {
    if (!write_utf8(characters[pair_at(from)], to)) return false;
    from += 2;
    return true;
  });
}

Progress encode(CodeTable codes, std::string_view in, char* out) {
  const auto find = [](const char* span) HWY_ATTR { return utf8_start_bits(span); };
  return rewrite_characters(in, out, find, [&](const char*& from, char*& to) HWY_ATTR {
    const Character character = read_padded_utf8(from);
    const char16_t code = character.kind == Character::valid ? codes[character.code_point] : 0;
    if (code == 0) return false;
    to = bytes_of(code).store(to);
    from += character.length;
    return true;
  });
}

}  // namespace escpipe::charset::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::charset {

TableKernel TableKernel::decoding_bytes(const CodeTables& tables) {
  return {ESCPIPE_CHOOSE_KERNEL(Function, decode_bytes), tables.characters};
}

TableKernel TableKernel::decoding_pairs(const CodeTables& tables) {
  return {ESCPIPE_CHOOSE_KERNEL(Function, decode_pairs), tables.characters};
}

TableKernel TableKernel::encoding(const CodeTables& tables) {
  return {ESCPIPE_CHOOSE_KERNEL(Function, encode), tables.codes};
}

}  // namespace escpipe::charset
#endif
