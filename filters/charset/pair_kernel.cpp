// Decodes double-byte charsets with no branch on where the characters are.
//
// The input is cut into slots of two bytes. At most one pair begins in a slot, so a slot needs one
// look-up, and makes a word of four bytes: its first byte, and then either the three bytes of UTF-8
// or its second byte. One shuffle then drops the unused bytes of four words.
#include "engine/simd/targets.hpp"
#include "filters/charset/table_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/charset/pair_kernel.cpp"
#include <hwy/foreach_target.h>

#include "filters/charset/characters-inl.hpp"

#ifndef ESCPIPE_CHARSET_PACKINGS
#define ESCPIPE_CHARSET_PACKINGS
namespace escpipe::charset {
namespace {

/// The shuffle for the words of eight bytes of input.
struct alignas(16) Packing {
  std::array<std::uint8_t, 16> shuffle{};
};

/// By nine bits that tell the leads: bit 0 for the byte before the eight.
constexpr auto packings = [] {
  std::array<Packing, 512> all{};
  for (unsigned leads = 0; leads < all.size(); ++leads) {
    std::uint8_t* to = all[leads].shuffle.data();
    for (unsigned byte = 0; byte < 8; ++byte) {
      const unsigned word = byte / 2 * 4;
      if ((leads >> byte & 1) != 0) continue;  // a trail byte
      if ((leads >> (byte + 1) & 1) == 0) {
        *to++ = word + byte % 2;
      } else {
        for (const unsigned part : {1, 2, 3}) *to++ = word + part;
      }
    }
  }
  return all;
}();

/// How many bytes each of those shuffles gives.
constexpr auto packed_sizes = [] {
  std::array<std::uint8_t, packings.size()> sizes{};
  for (unsigned leads = 0; leads < sizes.size(); ++leads) {
    sizes[leads] = 8 + 2 * std::popcount(leads >> 1) - std::popcount(leads & 0xFF);
  }
  return sizes;
}();

}  // namespace
}  // namespace escpipe::charset
#endif

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::charset::HWY_NAMESPACE {

using SlotTag = hn::Repartition<std::uint16_t, ByteTag>;
using Slots = hn::Vec<SlotTag>;
constexpr SlotTag slot_tag;

/// One value for each slot of a span.
struct alignas(32) SpanSlots : std::array<std::uint16_t, span_size / 2> {};

HWY_INLINE Slots each_slot(std::uint16_t value) { return hn::Set(slot_tag, value); }
HWY_INLINE Slots load_slots(const char* from) { return hn::BitCast(slot_tag, load(from)); }

/// Every other byte of each run of non-ASCII bytes, from its first. The byte before a run is ASCII
/// or a trail byte, so a run always begins with a lead.
HWY_INLINE std::uint64_t leads_among(std::uint64_t high) {
  constexpr std::uint64_t even = 0x5555555555555555;
  const std::uint64_t run_starts = high & ~(high << 1);
  // Adding its first bit to a run clears the run.
  const std::uint64_t runs_from_odd = high & (high + (run_starts & even));
  return high & (even ^ runs_from_odd);
}

/// The pair that begins in each slot, lead in the low byte; or zero. Bit i of `leads` is `from[i]`.
HWY_INLINE Slots pairs_at(const char* from, std::uint64_t leads) {
  const ByteMask is_lead = hn::LoadMaskBits(byte_tag, reinterpret_cast<std::uint8_t*>(&leads));
  const Slots marks = hn::BitCast(slot_tag, hn::VecFromMask(byte_tag, is_lead));
  const auto first_leads = marks == each_slot(0x00FF);
  const Slots pairs = hn::IfThenElse(first_leads, load_slots(from), load_slots(from + 1));
  return hn::IfThenZeroElse(marks == hn::Zero(slot_tag), pairs);
}

/// Where `PairTable::operator[]` looks.
HWY_INLINE Slots cells_of(Slots pairs) {
  return (pairs & each_slot(0x7F)) * each_slot(PairTable::row_size) +
         hn::SaturatedSub(hn::ShiftRight<8>(pairs), each_slot(PairTable::no_trail));
}

HWY_INLINE char* store_packed(const std::uint16_t* words, std::uint64_t leads, char* to) {
  const hn::Full128<std::uint8_t> tag;
  const auto bytes = hn::Load(tag, reinterpret_cast<const std::uint8_t*>(words));
  const auto shuffle = hn::Load(tag, packings[leads & 0x1FF].shuffle.data());
  hn::StoreU(hn::TableLookupBytes(bytes, shuffle), tag, reinterpret_cast<std::uint8_t*>(to));
  return to + packed_sizes[leads & 0x1FF];
}

/// Writes the text of one span, and returns its end. Null if a pair is no three-byte character.
HWY_INLINE char* decode_span(const char16_t* cells, const char* span, std::uint64_t leads,
                             char* to) {
  SpanSlots pairs;
  SpanSlots found;
  for (std::size_t at = 0; at < span_size; at += lanes) {
    const Slots here = pairs_at(span + at, leads >> at);
    hn::Store(here, slot_tag, &pairs[at / 2]);
    hn::Store(cells_of(here), slot_tag, &found[at / 2]);
  }
#pragma GCC unroll 32
  for (std::uint16_t& slot : found) slot = cells[slot];

  // Interleaving works within each 16 bytes, so the groups of words alternate between the two.
  std::array<SpanSlots, 2> words;
  auto faults = hn::FirstN(slot_tag, 0);
  for (std::size_t at = 0; at < span_size; at += lanes) {
    const Slots c = hn::Load(slot_tag, &found[at / 2]);
    const auto no_pair = hn::Load(slot_tag, &pairs[at / 2]) == hn::Zero(slot_tag);
    faults = hn::Or(faults, hn::AndNot(no_pair, hn::ShiftRight<11>(c) == hn::Zero(slot_tag)));
    const Slots bytes = load_slots(span + at);
    const Slots lead = (hn::ShiftRight<4>(c) & each_slot(0x0F00)) | each_slot(0xE000);
    const Slots head = hn::IfThenElse(no_pair, bytes, (bytes & each_slot(0x00FF)) | lead);
    const Slots tail =
        ((hn::ShiftRight<6>(c) & each_slot(0x003F)) | (hn::ShiftLeft<8>(c) & each_slot(0x3F00))) |
        each_slot(0x8080);
    hn::Store(hn::InterleaveLower(slot_tag, head, tail), slot_tag, &words[0][at / 2]);
    hn::Store(hn::InterleaveUpper(slot_tag, head, tail), slot_tag, &words[1][at / 2]);
  }
  if (!hn::AllFalse(slot_tag, faults)) return nullptr;

#pragma GCC unroll 8
  for (std::size_t group = 0; group < span_size / 8; ++group) {
    const std::uint64_t nine = group == 0 ? leads << 1 : leads >> (8 * group - 1);
    to = store_packed(&words[group % 2][group / 2 * 8], nine, to);
  }
  return to;
}

Progress decode_pairs(const PairTable& table, std::string_view in, char* const out) {
  const char16_t* const cells = table.cells;
  const char* from = in.data();
  char* to = out;
  while (from < in.data() + in.size()) {
    const std::uint64_t high = non_ascii_bits(from);
    if (high == 0) {
      copy<span_size>(from, to);
      from += span_size;
      to += span_size;
      continue;
    }
    const std::uint64_t leads = leads_among(high);
    char* const end = decode_span(cells, from, leads, to);
    if (!end) break;
    to = end;
    from += span_size + (leads >> 63);  // the last pair may end beyond the span
  }
  return Progress::between(in.data(), from, out, to, 0);
}

}  // namespace escpipe::charset::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::charset {

template <>
TableKernel<PairTable>::TableKernel(const PairTable& table)
    : table_(&table), function_(ESCPIPE_CHOOSE_KERNEL(Function, decode_pairs)) {}

}  // namespace escpipe::charset
#endif
