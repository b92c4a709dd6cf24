// Most of a page is copied. So this looks for the next reference that could be decoded, and walks
// the tokenizer up to it only to learn its place.
#include "engine/simd/targets.hpp"
#include "filters/html/common_references.hpp"
#include "filters/html/reference_match.hpp"
#include "filters/page/rewrite/rewriter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/page/rewrite/rewriter_kernel.cpp"
#include <hwy/foreach_target.h>

#include "filters/page/rewrite/skim-inl.hpp"

#if ESCPIPE_IS_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace escpipe::page::HWY_NAMESPACE {

/// Never false of bytes that have "charset" in any case.
HWY_INLINE bool may_name_a_charset(std::string_view bytes) {
  const auto letter_at = [&](std::size_t index, char letter) HWY_ATTR {
    return bits_of((load(&bytes[0] + index) | splat(0x20)) == splat(letter));
  };
  for (std::size_t i = 0; i < bytes.size(); i += lanes) {
    const std::uint64_t found = letter_at(i, 'c') & letter_at(i + 1, 'h') & letter_at(i + 6, 't');
    if (found != 0 && i + lowest_bit(found) < bytes.size()) return true;
  }
  return false;
}

/// For `walk`: keeps the readings up to date, and nothing else.
class Follower {
 public:
  Follower(Readings& readings, DeclarationReader& declarations)
      : readings_(readings), declarations_(declarations), in_cdata_(readings.in_cdata()) {}

  bool may_skip() const { return may_skip_; }
  const char* text(const char* at, const char* end) const {
    if (readings_.in_html()) at = skim(at, end);
    return *at == '<' ? at : find<'<'>(at, end);
  }
  void run(std::string_view /*bytes*/) const {}

  bool tag(const Tag& tag, std::string_view bytes) {
    if (DeclarationReader::starts_meta(tag) && may_name_a_charset(bytes)) return false;
    readings_.take(tag);
    may_skip_ = readings_.certain();
    return true;
  }

  const char* feed(const char* at, const char* /*end*/) {
    declarations_.look_for_meta(readings_.feed(*at), readings_.likeliest());
    may_skip_ = readings_.certain() && !declarations_.active() && readings_.in_cdata() == in_cdata_;
    return at + 1;
  }

 private:
  Readings& readings_;
  DeclarationReader& declarations_;
  bool in_cdata_;
  bool may_skip_ = true;
};

/// The next `&` that is not simply copied in text, or else `end`. What text copies, attributes do.
HWY_INLINE const char* next_reference(const char* at, const char* end, html::ReferenceRules& rules,
                                      html::Match& match) {
  const html::CommonReferences& common = html::CommonReferences::get();
  rules.attribute = false;
  for (; (at = find<'&'>(at, end)) != end; ++at) {
    if (const html::Match* const known = common.find(at)) {
      if (ascii::is_ascii(known->text[0])) continue;
      match = *known;
      break;
    }
    match = html::match_reference(at, rules);
    if (match.decodes() || match.left_to_machine()) break;
  }
  return at;
}

HWY_FLATTEN Progress rewrite(std::string_view text, char* const out, Readings& readings,
                             DeclarationReader& declarations, html::ReferenceRules& rules) {
  const bool decodes = !readings.given_up() && !readings.in_cdata();
  const char* at = text.data();
  const char* const end = at + text.size() - (decodes ? html::unfinished_reference(text) : 0);
  char* next = out;
  std::size_t escapes = 0;
  Follower follower(readings, declarations);

  while (at < end) {
    html::Match match;
    const char* const reference = decodes ? next_reference(at, end, rules, match) : end;
    const char* const reached = walk(readings.likeliest(), at, reference, follower);
    next = copy_text(at, reached, next);
    at = reached;
    if (at == end || !follower.may_skip() || match.left_to_machine()) break;

    follower.feed(at, end);
    const ReferenceContext place = readings.place();
    rules.attribute = place == ReferenceContext::attribute;
    if (rules.attribute) match = html::match_reference(at, rules);
    if (place == ReferenceContext::verbatim || !match.decodes()) {
      *next++ = *at++;
      continue;
    }
    // Japanese or Russian text can be one long run of references, all in the same place.
    do {
      next = match.text.store(next);
      at += match.length;
      ++escapes;
    } while (at < end && *at == '&' && (match = html::match_reference(at, rules)).decodes());
  }
  return Progress::between(text.data(), at, out, next, escapes);
}

}  // namespace escpipe::page::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace escpipe::page {

PageRewriter::Kernel PageRewriter::choose_kernel() {
  return ESCPIPE_CHOOSE_KERNEL(Kernel, rewrite);
}

}  // namespace escpipe::page
#endif
