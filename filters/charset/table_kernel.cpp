#include "filters/charset/table_kernel.hpp"

#include "engine/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/charset/table_kernel.cpp"
#include <hwy/foreach_target.h>

#include "filters/charset/characters-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::charset::HWY_NAMESPACE {

/// Takes eight bytes together if any is not ASCII, and looks all up before it writes one.
Progress decode_bytes(const ByteTable& table, std::string_view in, char* out) {
  const auto find = [](const char* span) HWY_ATTR {
    std::uint64_t high = non_ascii_bits(span);
    for (const int shift : {4, 2, 1}) high |= high >> shift;
    return high & 0x0101010101010101;
  };
  return rewrite_characters(in, out, find, [&](const char*& from, char*& to) ESCPIPE_INLINED {
    std::array<std::uint32_t, 8> words;
    std::uint32_t all = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
      all |= words[i] = table.utf8[static_cast<std::uint8_t>(from[i])];
    }
    if ((all & ByteTable::invalid) != 0) return false;
    for (const std::uint32_t word : words) {
      std::memcpy(to, &word, sizeof word);
      to += word >> 24;
    }
    from += words.size();
    return true;
  });
}

Progress encode(const CodeTable& table, std::string_view in, char* out) {
  const auto find = [](const char* span) HWY_ATTR { return utf8_start_bits(span); };
  return rewrite_characters(in, out, find,
                            [codes = table](const char*& from, char*& to) ESCPIPE_INLINED {
                              return with_utf8_character(from, [&](char32_t c) ESCPIPE_INLINED {
                                const char16_t code = codes[c];
                                if (HWY_LIKELY(code > 0xFF)) {
                                  *to++ = static_cast<char>(code >> 8);
                                } else if (code == 0) {
                                  return false;
                                }
                                *to++ = static_cast<char>(code);
                                return true;
                              });
                            });
}

}  // namespace escpipe::charset::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::charset {

template <>
TableKernel<ByteTable>::TableKernel(const ByteTable& table)
    : table_(&table), function_(ESCPIPE_CHOOSE_KERNEL(Function, decode_bytes)) {}

template <>
TableKernel<CodeTable>::TableKernel(const CodeTable& table)
    : table_(&table), function_(ESCPIPE_CHOOSE_KERNEL(Function, encode)) {}

}  // namespace escpipe::charset
#endif
