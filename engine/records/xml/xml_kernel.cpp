#include "engine/records/xml/xml_kernel.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "engine/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/records/xml/xml_kernel.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"

#ifndef ESCPIPE_RECORDS_XML_KERNEL_TABLE
#define ESCPIPE_RECORDS_XML_KERNEL_TABLE
namespace escpipe::records {
namespace {

struct UsualReference {
  std::uint64_t word = 0;
  std::uint64_t mask = 0;
  std::uint8_t size = 0;
  char character = 0;
};

/// Differs for each of the usual references.
constexpr std::size_t slot_of(const char* at) { return (at[1] + at[2] + at[3]) & 15; }

constexpr auto usual_references = [] {
  constexpr std::pair<std::string_view, char> spellings[] = {
      {"&lt;", '<'},    {"&gt;", '>'},   {"&amp;", '&'}, {"&quot;", '"'},
      {"&apos;", '\''}, {"&#xA;", '\n'}, {"&#xD;", '\r'}};
  std::array<UsualReference, 16> table{};
  table.fill({.word = 1});  // matches nothing
  for (const auto& [text, character] : spellings) {
    UsualReference& entry = table[slot_of(text.data())] = {.character = character};
    for (const char byte : text) {
      entry.word |= std::uint64_t(byte) << 8 * entry.size;
      entry.mask |= std::uint64_t(0xFF) << 8 * entry.size++;
    }
  }
  return table;
}();

}  // namespace
}  // namespace escpipe::records
#endif

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::records::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

char* unescape_bulk(std::string_view& text, bool is_attribute, char* out) {
  constexpr std::size_t width = 64;
  static constexpr simd::AsciiTable in_text(xml_notable_in_text),
      in_attribute(xml_notable_in_attribute);
  const Bytes notable = load_table((is_attribute ? in_attribute : in_text).entries.data());
  const auto is_notable = [&](Bytes bytes) HWY_ATTR { return hn::Not(is_outside(bytes, notable)); };
  std::string_view rest = text;
  // Each run is copied at full width, so twice that must be readable.
  while (rest.size() >= 2 * width) {
    const char* const in = rest.data();
    std::size_t copied = 0;
    for (std::uint64_t bits = bits_where<width>(in, is_notable); bits; bits &= bits - 1) {
      const std::size_t at = lowest_bit(bits);
      copy<width>(in + copied, out);
      out += at - copied;
      const UsualReference& reference = usual_references[slot_of(in + at)];
      std::uint64_t word = 0;
      std::memcpy(&word, in + at, sizeof word);
      if ((word & reference.mask) != reference.word) {
        text = rest.substr(at);
        return out;
      }
      *out++ = reference.character;
      copied = at + reference.size;
    }
    // The last reference may reach into the next block.
    const std::size_t plain = std::min(copied, width);
    copy<width>(in + plain, out);
    out += width - plain;
    rest.remove_prefix(std::max(copied, width));
  }
  text = rest;
  return out;
}

}  // namespace escpipe::records::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::records {

char* unescape_usual_xml(std::string_view& text, bool is_attribute, char* out) {
  using Kernel = char* (*)(std::string_view&, bool, char*);
  static const Kernel kernel = ESCPIPE_CHOOSE_KERNEL(Kernel, unescape_bulk);
  return kernel ? kernel(text, is_attribute, out) : out;
}

}  // namespace escpipe::records
#endif
