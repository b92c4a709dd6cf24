// The kernel of a `Walker`. Included once for each Highway target.
#if defined(ESCPIPE_PAGE_WALKER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ESCPIPE_PAGE_WALKER_INL
#undef ESCPIPE_PAGE_WALKER_INL
#else
#define ESCPIPE_PAGE_WALKER_INL
#endif

#include "filters/html/common_references.hpp"
#include "filters/html/reference_match.hpp"
#include "filters/page/parse/walk-inl.hpp"
#include "filters/page/parse/walker.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::page::HWY_NAMESPACE {

/// One vector of text, as bit masks. The bit after the last byte is a stop.
struct WordBits {
  HWY_INLINE WordBits(const char* at, const char* end) {
    const Bytes bytes = load(at);
    const std::uint64_t edge = std::uint64_t{1} << std::min<std::size_t>(end - at, lanes);
    const std::uint64_t blanks = bits_of(bytes == splat(' '));
    stops = bits_of(AnyOf<'<', '&', '\0'>{}(bytes)) | edge;
    spaces = (bits_of(AnyOf<'\t', '\n', '\f', '\r'>{}(bytes)) | blanks) & ~edge;
    breaks = stops | (spaces & ~(blanks & ~((spaces | stops) >> 1)));
  }

  std::uint64_t stops;
  std::uint64_t spaces;
  /// The stops, and all white space but a single blank before a word.
  std::uint64_t breaks;
};

/// Passes on text with its white space collapsed, up to the first `<`, `&` or NUL.
template <class Root>
HWY_INLINE const char* pass_words(const char* at, const char* end, Root& sink) {
  for (;;) {
    WordBits bits(at, end);
    const std::size_t first = lowest_bit(~bits.spaces);
    const char* const start = at + first;
    if (first > 0) sink.part(Gap::space);

    std::size_t last = first + lowest_bit(bits.breaks >> first);
    // The last byte is judged again, with the one after it in view.
    while (last >= lanes - 1 && start < at + (lanes - 1) &&
           end - at > static_cast<std::ptrdiff_t>(lanes)) {
      at += lanes - 1;
      bits = WordBits(at, end);
      last = lowest_bit(bits.breaks);
    }
    at += last;
    if (at > start) sink.text({start, at});
    if (at == end || (last < lanes && (bits.stops >> last & 1) != 0)) return at;
  }
}

/// The same where white space is kept, up to any of it that may have to be respelled.
template <class Root>
HWY_INLINE const char* pass_line(const char* at, const char* end, Root& sink) {
  const char* const stop = find<'<', '&', '\0', '\t', '\n', '\f', '\r'>(at, end);
  if (stop > at) sink.preformatted({at, stop});
  return stop;
}

/// Gives `reader` the attributes of a tag of the usual form, from the end of its name to its `>`.
/// False if a name is left to the machine.
HWY_INLINE bool slice_attributes(const char* at, const char* const end, AttributeReader& reader) {
  constexpr std::size_t longest_name = 16;
  while (at < end) {
    const Bytes bytes = load(++at);
    const std::size_t size = lowest_bit(bits_of(UnusualInName<'/', '>', '='>{}(bytes)) |
                                        std::uint64_t{1} << longest_name);
    const char* const name = at;
    at += size;
    bool may_be_wanted = size > 0;
    if (size == longest_name) {
      if (reader.wanted().longest_name() >= longest_name) return false;
      at = find<'=', '>', '/', ' ', '\t', '\n', '\f', '\r'>(at, end);
      may_be_wanted = false;
    }
    std::string_view value(at, 0);
    if (*at == '=') {
      const char* const start = at + 2;
      at = at[1] == '"' ? find<'"'>(start, end) : find<'\''>(start, end);
      value = {start, std::min<std::size_t>(at - start, Attribute::max_size)};
      // No space need follow the quote, which then stands for one.
      at += at[1] == ' ' || at[1] == '>';
    } else if (at < end && !is_space(*at) && *at != '/') {
      return false;
    }
    if (!may_be_wanted) continue;
    Name attribute;
    fill_name(attribute, name, size);
    reader.add(attribute.key(), value);
  }
  return true;
}

/// For `walk`.
template <class Root>
class WalkerVisitor {
 public:
  explicit WalkerVisitor(Walker<Root>& walker) : walker_(walker) {}

  bool may_skip() {
    constexpr unsigned tokens_between_checks = 16;
    return walker_.may_skip() && (++tokens_ % tokens_between_checks != 0 || !walker_.sink().full());
  }
  const char* feed(const char* at, const char* end) const {
    if (walker_.tokenizer().state() >= Tokenizer::State::declaration_open) {
      return walker_.feed_unseen(at, end);
    }
    walker_.feed(static_cast<std::uint8_t>(*at));
    return at + 1;
  }

  const char* text(const char* at, const char* end) const {
    if (*at == '<') return at;
    Root& sink = walker_.sink();
    if (!sink.wants_text()) return find<'<'>(at, end);
    for (;;) {
      at = walker_.keeps_space() ? pass_line(at, end, sink) : pass_words(at, end, sink);
      if (*at != '&' || end - at < static_cast<std::ptrdiff_t>(html::match_lookahead)) return at;
      const html::Match match = match_at(at);
      if (!match.decodes()) return at;
      walker_.write_decoded(match.text);
      at += match.length;
    }
  }

  HWY_INLINE bool tag(const Tag& tag, std::string_view bytes) const {
    AttributeReader& reader = walker_.attributes();
    reader.clear();
    if (!tag.is_end && reader.wanted().any_of(tag.name) &&
        !slice_attributes(bytes.data() + 1 + tag.name.size(), bytes.data() + bytes.size(),
                          reader)) {
      return false;
    }
    walker_.take(tag);
    return true;
  }

  void run(std::string_view bytes) const {
    walker_.attributes().follow(bytes, walker_.tokenizer());
  }

 private:
  html::Match match_at(const char* ampersand) const {
    const html::ReferenceRules& rules = walker_.references();
    const html::Match* const common = common_.find(ampersand);
    return common && !rules.keeps(common->text) ? *common : html::match_reference(ampersand, rules);
  }

  Walker<Root>& walker_;
  const html::CommonReferences& common_ = html::CommonReferences::get();
  unsigned tokens_ = 0;
};

template <class Root>
HWY_FLATTEN const char* walk_into(Walker<Root>& walker, const char* at, const char* end) {
  WalkerVisitor<Root> visitor(walker);
  return walk(walker.tokenizer(), at, end, visitor);
}

}  // namespace escpipe::page::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
