// The one choice of a document's charset, for a stream and for a page that is all at hand.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "filters/page/charset/evidence.hpp"

namespace escpipe::page {

/// So many non-ASCII characters that fit UTF-8 outweigh whatever a page declares.
inline constexpr std::size_t convincing_characters = 8;

/// What it makes of a text that has no true label, or null. May throw `std::bad_alloc`.
using Guesser = const charset::Charset* (*)(std::string_view bytes);

/// What others say of a document's charset. Each may be null.
struct Hints {
  /// HTTP's label.
  const charset::Charset* transport = nullptr;
  /// These two are for a document that declares nothing and is not UTF-8.
  const charset::Charset* fallback = nullptr;
  Guesser guess = nullptr;
};

/// How much of a document is seen.
enum class Seen {
  /// A stream's bytes from the first that depends on the charset. Labels are believed.
  window,
  /// All of it, which can prove a label false.
  whole,
};

/// `evidence` has been started on the document, and given what there is of a stream. Nothing if no
/// charset is known, or it is UTF-32.
std::optional<CharsetChoice> choose_charset(std::string_view bytes, Seen seen, const Hints& hints,
                                            Evidence& evidence);

}  // namespace escpipe::page
