#include "filters/page/charset/choice.hpp"

namespace escpipe::page {
namespace {

using charset::Charset;

template <class Accepts>
std::optional<CharsetChoice> first_label(Evidence& evidence, const Accepts& accepts) {
  for (std::size_t rank = 0;; ++rank) {
    const std::optional<CharsetChoice> label = evidence.label(rank);
    if (!label || accepts(*label->charset)) return label;
  }
}

/// HTTP's label of a single-byte charset is a server's default more often than the truth, and
/// nearly any bytes fit it. This is what the page proves to be in instead.
std::optional<CharsetChoice> proven_multi_byte(std::string_view page, Evidence& evidence) {
  if (evidence.is_valid(page, charset::utf8(), convincing_characters)) {
    return {{&charset::utf8(), CharsetSource::valid_utf8}};
  }
  return first_label(evidence, [&](const Charset& label) {
    return !label.is_single_byte() && evidence.is_valid(page, label, 1);
  });
}

/// For a page that no label fits: a few stray bytes do not make one that says UTF-8 another
/// charset.
std::optional<CharsetChoice> damaged_utf8(std::string_view page, const Hints& hints,
                                          Evidence& evidence) {
  const std::optional<CharsetChoice> label =
      hints.transport == &charset::utf8()
          ? CharsetChoice{hints.transport, CharsetSource::transport}
          : first_label(evidence, [](const Charset& each) { return each.is_utf8(); });
  return label && evidence.may_be_damaged_utf8(page) ? label : std::nullopt;
}

/// A few characters of UTF-8 at the start can convince a guesser, whatever follows them.
std::optional<CharsetChoice> guessed(std::string_view bytes, Guesser guess, Evidence& evidence) {
  const Charset* charset = guess(bytes);
  if (charset && charset->is_utf8() && !evidence.may_be_damaged_utf8(bytes)) {
    charset = guess(bytes.substr(simd::Utf8Validator().valid_prefix(bytes)));
  }
  if (!charset) return std::nullopt;
  return {{charset, CharsetSource::guess}};
}

}  // namespace

std::optional<CharsetChoice> choose_charset(std::string_view bytes, Seen seen, const Hints& hints,
                                            Evidence& evidence) {
  const Charset& utf8 = charset::utf8();
  const bool is_whole = seen == Seen::whole;
  const auto holds = [&](const Charset& label) { return !is_whole || evidence.fits(bytes, label); };

  if (const ByteOrderMark* const mark = is_whole ? mark_of(bytes) : nullptr) {
    if (!mark->charset()) return std::nullopt;
    return {{mark->charset(), CharsetSource::byte_order_mark}};
  }
  // A mark behind white space may have come with an included file, so it must be borne out.
  if (is_whole && without_utf8_mark(bytes).size() < bytes.size() && holds(utf8)) {
    return {{&utf8, CharsetSource::byte_order_mark}};
  }

  if (is_whole && hints.transport && hints.transport->is_single_byte()) {
    if (const auto proven = proven_multi_byte(bytes, evidence)) return proven;
  }
  if (hints.transport && holds(*hints.transport)) {
    return {{hints.transport, CharsetSource::transport}};
  }

  const bool fits_utf8 = evidence.fits(bytes, utf8);
  if (fits_utf8 && evidence.has_characters(bytes, utf8, convincing_characters)) {
    return {{&utf8, CharsetSource::valid_utf8}};
  }
  if (const auto label = first_label(evidence, holds)) return label;
  if (fits_utf8) return {{&utf8, CharsetSource::valid_utf8}};
  if (const auto label = damaged_utf8(bytes, hints, evidence)) return label;

  if (hints.fallback && holds(*hints.fallback)) return {{hints.fallback, CharsetSource::fallback}};
  return hints.guess ? guessed(bytes, hints.guess, evidence) : std::nullopt;
}

}  // namespace escpipe::page
