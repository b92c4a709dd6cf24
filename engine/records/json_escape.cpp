#include "engine/records/json_escape.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "engine/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/records/json_escape.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"

#ifndef ESCPIPE_RECORDS_JSON_SPELLINGS
#define ESCPIPE_RECORDS_JSON_SPELLINGS
namespace escpipe::records {
namespace {

struct Spelling {
  std::array<char, 7> text;
  std::uint8_t size;
};

constexpr std::array<Spelling, 256> spellings = [] {
  constexpr std::string_view digits = "0123456789abcdef";
  constexpr std::string_view short_forms = "\"\\\b\f\n\r\t";
  constexpr std::string_view letters = "\"\\bfnrt";
  std::array<Spelling, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    table[byte] = byte < 0x20
                      ? Spelling{{'\\', 'u', '0', '0', digits[byte / 16], digits[byte % 16]}, 6}
                      : Spelling{{static_cast<char>(byte)}, 1};
  }
  for (std::size_t i = 0; i < short_forms.size(); ++i) {
    table[static_cast<std::uint8_t>(short_forms[i])] = {{'\\', letters[i]}, 2};
  }
  return table;
}();

inline char* spell(char byte, char* out) {
  const Spelling& spelling = spellings[static_cast<std::uint8_t>(byte)];
  std::memcpy(out, &spelling, sizeof spelling);
  return out + spelling.size;
}

}  // namespace
}  // namespace escpipe::records
#endif

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::records::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// Escapes all of `text` but a tail, which it leaves there. Returns the end of the output.
char* escape_bulk(std::string_view& text, char* out) {
  constexpr std::size_t width = 64;
  const auto is_special = [](Bytes bytes) HWY_ATTR {
    return hn::Or(is_between(bytes, 0x00, 0x1F), hn::Or(bytes == splat('"'), bytes == splat('\\')));
  };
  std::string_view rest = text;
  // Each run is copied at full width, so twice that must be readable.
  for (; rest.size() >= 2 * width; rest.remove_prefix(width)) {
    const char* const in = rest.data();
    std::size_t copied = 0;
    for (std::uint64_t bits = bits_where<width>(in, is_special); bits; bits &= bits - 1) {
      const std::size_t special = std::countr_zero(bits);
      copy<width>(in + copied, out);
      out = spell(in[special], out + (special - copied));
      copied = special + 1;
    }
    copy<width>(in + copied, out);
    out += width - copied;
  }
  text = rest;
  return out;
}

}  // namespace escpipe::records::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::records {

JsonEscaper::JsonEscaper() : kernel_(ESCPIPE_CHOOSE_KERNEL(Kernel, escape_bulk)) {}

std::string_view JsonEscaper::escape(std::string_view text) {
  // Room for the worst case is made piece by piece, so that a long text does not take it in full.
  constexpr std::size_t piece_size = 16 * 1024;
  std::size_t size = 0;
  for (std::size_t at = 0; at < text.size(); at += piece_size) {
    std::string_view piece = text.substr(at, piece_size);
    buffer_.resize(std::max(buffer_.size(), size + piece.size() * sizeof(Spelling)));
    char* out = buffer_.data() + size;
    if (kernel_) out = kernel_(piece, out);
    for (const char byte : piece) out = spell(byte, out);
    size = out - buffer_.data();
  }
  return {buffer_.data(), size};
}

}  // namespace escpipe::records
#endif
