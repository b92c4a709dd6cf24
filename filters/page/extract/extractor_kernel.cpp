#include "engine/simd/targets.hpp"
#include "filters/html/common_references.hpp"
#include "filters/html/reference_match.hpp"
#include "filters/page/extract/extractor.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/page/extract/extractor_kernel.cpp"
#include <hwy/foreach_target.h>

#include "filters/page/parse/walk-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::page::HWY_NAMESPACE {

/// Writes text with its white space collapsed, up to the first `<`, `&` or NUL. Words with one
/// space between them are copied together.
HWY_INLINE const char* write_words(const char* at, const char* end, TextWriter& writer) {
  for (;;) {
    const Bytes bytes = load(at);
    const std::uint64_t edge = std::uint64_t{1} << std::min<std::size_t>(end - at, lanes);
    const std::uint64_t stops = bits_of(AnyOf<'<', '&', '\0'>{}(bytes)) | edge;
    const std::uint64_t blanks = bits_of(bytes == splat(' '));
    const std::uint64_t spaces = (bits_of(AnyOf<'\t', '\n', '\f', '\r'>{}(bytes)) | blanks) & ~edge;
    const std::uint64_t breaks = stops | (spaces & ~(blanks & ~((spaces | stops) >> 1)));

    const std::size_t first = lowest_bit(~spaces);
    const std::size_t size = lowest_bit(breaks >> first);
    writer.part(first > 0 ? Gap::space : Gap::none);
    if (size > 0) {
      store(load(at + first), writer.begin_piece());
      writer.end_piece(size);
    }
    at += first + size;
    if (at == end || (first + size < lanes && (stops >> (first + size) & 1) != 0)) return at;
  }
}

/// The same where white space is kept, up to any of it that may have to be respelled.
HWY_INLINE const char* write_line(const char* at, const char* end, TextWriter& writer) {
  const char* const stop = find<'<', '&', '\0', '\t', '\n', '\f', '\r'>(at, end);
  if (stop == at) return at;
  copy_text(at, stop, writer.begin_piece());
  writer.end_piece(stop - at);
  return stop;
}

/// For `walk`.
class ExtractingVisitor {
 public:
  explicit ExtractingVisitor(Extractor& extractor) : extractor_(extractor) {}

  bool may_skip() const { return extractor_.may_skip(); }
  void feed(std::uint8_t byte) const { extractor_.feed(byte); }

  const char* text(const char* at, const char* end) const {
    if (*at == '<') return at;
    if (!extractor_.shows_text()) return find<'<'>(at, end);
    TextWriter& writer = *extractor_.text;
    for (;;) {
      at = extractor_.keeps_space() ? write_line(at, end, writer) : write_words(at, end, writer);
      if (*at != '&' || end - at < static_cast<std::ptrdiff_t>(html::match_lookahead)) return at;
      const html::Match match = match_at(at);
      if (!match.decodes()) return at;
      extractor_.write_decoded(match.text);
      at += match.length;
    }
  }

  bool tag(const Tag& tag, std::string_view /*bytes*/) const {
    if (extractor_.links && extractor_.links->wants(tag)) return false;
    extractor_.take(tag);
    return true;
  }

  void run(std::string_view bytes) const {
    std::optional<LinkWriter>& links = extractor_.links;
    if (!links || !links->in_tag()) return;
    if (extractor_.tokenizer().state() == Tokenizer::State::attribute_name) {
      links->add_to_name(bytes);
    } else if (links->wants_value()) {
      links->add_to_value(bytes);
    }
  }

 private:
  html::Match match_at(const char* ampersand) const {
    const html::ReferenceRules& rules = extractor_.text_rules();
    const html::Match* const common = common_.find(ampersand);
    return common && !rules.keeps(common->text) ? *common : html::match_reference(ampersand, rules);
  }

  Extractor& extractor_;
  const html::CommonReferences& common_ = html::CommonReferences::get();
};

HWY_FLATTEN const char* extract(Extractor& extractor, const char* at, const char* end) {
  ExtractingVisitor visitor(extractor);
  return walk(extractor.tokenizer(), at, end, visitor);
}

}  // namespace escpipe::page::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::page {

Extractor::Kernel Extractor::choose_kernel() { return ESCPIPE_CHOOSE_KERNEL(Kernel, extract); }

}  // namespace escpipe::page
#endif
