#include "engine/records/escaper.hpp"

#include <cstring>

#include "engine/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/records/escaper.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"

#ifndef ESCPIPE_RECORDS_ESCAPER_SPELL
#define ESCPIPE_RECORDS_ESCAPER_SPELL
namespace escpipe::records {
namespace {

inline char* write_spelling(const Escaper::Tables& tables, char byte, char* out) {
  const Escaper::Spelling& spelling = tables.spellings[static_cast<std::uint8_t>(byte)];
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
char* escape_bulk(const Escaper::Tables& tables, std::string_view& text, char* out) {
  constexpr std::size_t width = 64;
  const Bytes specials = load_table(tables.specials.entries.data());
  const auto is_special = [&](Bytes bytes)
                              HWY_ATTR { return hn::Not(is_outside(bytes, specials)); };
  std::string_view rest = text;
  // Each run is copied at full width, so twice that must be readable.
  for (; rest.size() >= 2 * width; rest.remove_prefix(width)) {
    const char* const in = rest.data();
    std::size_t copied = 0;
    for (std::uint64_t bits = bits_where<width>(in, is_special); bits; bits &= bits - 1) {
      const std::size_t special = std::countr_zero(bits);
      copy<width>(in + copied, out);
      out = write_spelling(tables, in[special], out + (special - copied));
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

Escaper::Escaper(const ByteSet& specials, std::string (*spell)(char))
    : tables_{simd::AsciiTable(specials), {}}, kernel_(ESCPIPE_CHOOSE_KERNEL(Kernel, escape_bulk)) {
  for (std::size_t byte = 0; byte < tables_.spellings.size(); ++byte) {
    const auto c = static_cast<char>(byte);
    const std::string text = specials.contains(c) ? spell(c) : std::string(1, c);
    Spelling& spelling = tables_.spellings[byte];
    spelling.size = text.copy(spelling.text.data(), spelling.text.size());
  }
}

void Escaper::append(std::string_view text, io::Buffer& out) const {
  // Room for the worst case is made piece by piece, so that a long text does not take it in full.
  constexpr std::size_t piece_size = 16 * 1024;
  for (std::size_t at = 0; at < text.size(); at += piece_size) {
    std::string_view piece = text.substr(at, piece_size);
    char* const start = out.room(piece.size() * sizeof(Spelling)).data();
    char* end = kernel_ ? kernel_(tables_, piece, start) : start;
    for (const char byte : piece) end = write_spelling(tables_, byte, end);
    out.commit(end - start);
  }
}

}  // namespace escpipe::records
#endif
