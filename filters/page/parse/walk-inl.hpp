// Takes a `Tokenizer` through a page with vectors. Included once for each Highway target.
//
// There are two short cuts, and every other byte is fed to the tokenizer: a run of bytes that would
// leave its state as it is, and a whole tag of the usual form. Both classify 64 bytes into bit
// masks, so they read up to that far past the end, and ignore what they find there.
#if defined(ESCPIPE_PAGE_WALK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESCPIPE_PAGE_WALK_INL
#undef ESCPIPE_PAGE_WALK_INL
#else
#define ESCPIPE_PAGE_WALK_INL
#endif

#include <algorithm>
#include <string_view>

#include "engine/simd/bytes-inl.hpp"
#include "filters/charset/short_text.hpp"
#include "filters/page/parse/tokenizer.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::page::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

inline constexpr std::size_t block = 64;

/// Tests for `bits_where`.
template <char Wanted, char... More>
struct AnyOf {
  HWY_INLINE ByteMask operator()(Bytes bytes) const {
    ByteMask any = bytes == splat(Wanted);
    ((any = hn::Or(any, bytes == splat(More))), ...);
    return any;
  }
};

/// Spaces, controls, non-ASCII bytes and some more. A name without these is simple to read.
template <char... More>
struct UnusualInName {
  HWY_INLINE ByteMask operator()(Bytes bytes) const {
    const hn::RebindToSigned<ByteTag> signed_tag;
    const auto low = hn::BitCast(signed_tag, bytes) < hn::BitCast(signed_tag, splat('!'));
    return hn::Or(hn::RebindMask(byte_tag, low), AnyOf<More...>{}(bytes));
  }
};

template <char... Wanted>
HWY_INLINE std::uint64_t bits_for(const char* at) {
  return bits_where<block>(at, AnyOf<Wanted...>{});
}

/// The first of these bytes, or else `end`.
template <char... Wanted>
HWY_INLINE const char* find(const char* at, const char* end) {
  for (; at < end; at += block) {
    const std::uint64_t found = bits_for<Wanted...>(at);
    if (found != 0) return std::min(at + lowest_bit(found), end);
  }
  return end;
}

/// The first `First` that has one of `Second` after it, or else the last byte, which may yet.
template <char First, char... Second>
HWY_INLINE const char* find_pair(const char* at, const char* end) {
  for (; at < end; at += block) {
    const std::uint64_t first = bits_for<First>(at);
    if (first == 0) continue;
    const std::uint64_t found = first & bits_for<Second...>(at + 1);
    if (found != 0) return std::min(at + lowest_bit(found), end - 1);
  }
  return end - 1;
}

/// Copies whole vectors, and returns the end of what was asked for.
HWY_INLINE char* copy_text(const char* from, const char* end, char* to) {
  const auto size = static_cast<std::size_t>(end - from);
  std::size_t copied = 0;
  do copy<block>(from + copied, to + copied);
  while ((copied += block) < size);
  return to + size;
}

/// The first `size` bytes of a word of ASCII, in lower case.
HWY_INLINE std::uint64_t lower_case(std::uint64_t word, std::size_t size) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  word &= ~(~std::uint64_t{0} << 4 * size << 4 * size);
  const std::uint64_t upper = (word + ones * (0x80 - 'A')) & ~(word + ones * (0x7F - 'Z'));
  return word | (upper & ones * 0x80) >> 2;
}

/// Gives an empty name up to 16 bytes of ASCII.
HWY_INLINE void fill_name(Name& name, const char* from, std::size_t size) {
  name.fill(lower_case(load_word(from), std::min<std::size_t>(size, 8)),
            size > 8 ? lower_case(load_word(from + 8), size - 8) : 0, size);
}

/// The `>` after attributes that are all `name` or `name=Quote...Quote`. Null for any others, and
/// if it is not before `end`. `at` is between attributes.
template <char Quote>
HWY_INLINE const char* end_of_attributes(const char* at, const char* end) {
  while (at < end) {
    const std::uint64_t quotes = bits_for<Quote>(at);
    const std::uint64_t equals = bits_for<'='>(at);
    const std::uint64_t opening = quotes & equals << 1;
    const std::uint64_t closing = quotes & ~opening;
    // The borrow runs from each opening quote up to its closing one.
    const std::uint64_t quoted = closing - opening;
    const std::uint64_t assigning = equals & ~quoted;
    const std::uint64_t no_name = bits_where<block>(at, UnusualInName<'/'>{}) | quotes;
    const std::uint64_t unusual = ((quotes & quoted) ^ opening) |     // Quotes do not alternate.
                                  (assigning << 1 & ~opening) |       // No quote follows `=`.
                                  (assigning & (no_name << 1 | 1U));  // No name precedes `=`.
    const std::uint64_t ends = bits_for<'>'>(at) & ~quoted;
    if ((unusual & (ends ^ (ends - 1))) != 0) return nullptr;
    if (ends != 0) return at + lowest_bit(ends) < end ? at + lowest_bit(ends) : nullptr;

    // Go on after the last value that begins in this block.
    if (quoted >> (block - 1) != 0) {
      at = find<Quote>(at + block, end) + 1;
    } else if (closing != 0) {
      at += std::bit_width(closing);
    } else {
      break;
    }
  }
  return nullptr;
}

/// Reads the tag whose `<` is at `at`, and returns its `>`. Null if it is not of the usual form,
/// or not whole.
HWY_INLINE const char* read_usual_tag(const char* at, const char* end, Tag& tag) {
  constexpr std::size_t longest_name = 16;
  tag.is_end = at[1] == '/';
  const char* const name = at + 1 + tag.is_end;
  const std::size_t size =
      lowest_bit(bits_of(UnusualInName<'/', '>'>{}(load(name))) | std::uint64_t{1} << longest_name);
  const char* close = name + size;
  if (!ascii::is_letter(*name) || close >= end) return nullptr;
  if (*close != '>') {
    if (!is_space(*close) && *close != '/') return nullptr;
    const char* const attributes = close;
    close = end_of_attributes<'"'>(attributes, end);
    if (!close) close = end_of_attributes<'\''>(attributes, end);
    if (!close) return nullptr;
    tag.self_closing = close[-1] == '/';
  }
  fill_name(tag.name, name, size);
  return close;
}

/// Passes bytes that would leave the state as it is. In a value, stops at `&` and NUL too.
HWY_INLINE const char* end_of_run(const Tokenizer& tokenizer, const char* at, const char* end) {
  using enum Tokenizer::State;
  switch (tokenizer.state()) {
    case attribute_name: return find<'=', '>', '/', ' ', '\t', '\n', '\f', '\r'>(at, end);
    case double_quoted: return find<'"', '&', '\0'>(at, end);
    case single_quoted: return find<'\'', '&', '\0'>(at, end);
    case unquoted: return find<'>', '&', '\0', ' ', '\t', '\n', '\f', '\r'>(at, end);
    case bogus_comment: return find<'>'>(at, end);
    case comment: return find_pair<'-', '-'>(at, end);
    case cdata: return find<']'>(at, end);
    case raw:
      if (tokenizer.in_escaped_script()) return find<'<', '-'>(at, end);
      return find_pair<'<', '/', '!'>(at, end);
    default: return at;
  }
}

/// Returns `end`, or the place where the visitor no longer `may_skip`. A visitor has:
///
///     bool may_skip()                   whether it can do without seeing every byte
///     const char* text(at, end)         takes any text between tokens, and tags that it ignores
///     bool tag(const Tag&, its_bytes)   takes a whole tag, or declines it
///     void run(bytes)                   takes a run in any other state
///     const char* feed(at, end)         feeds `tokenizer` one byte or more
template <class Visitor>
HWY_INLINE const char* walk(const Tokenizer& tokenizer, const char* at, const char* const end,
                            Visitor& visitor) {
  while (at < end && visitor.may_skip()) {
    if (tokenizer.state() == Tokenizer::State::data) {
      at = visitor.text(at, end);
      if (at == end) break;
      Tag tag;
      const char* const close = *at == '<' ? read_usual_tag(at, end, tag) : nullptr;
      if (close && visitor.tag(tag, std::string_view(at, close))) {
        at = close + 1;
        continue;
      }
    } else {
      const char* const run_end = end_of_run(tokenizer, at, end);
      if (run_end != at) visitor.run(std::string_view(at, run_end));
      at = run_end;
      if (at == end) break;
    }
    at = visitor.feed(at, end);
  }
  return at;
}

}  // namespace escpipe::page::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
