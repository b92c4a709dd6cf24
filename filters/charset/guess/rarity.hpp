// How surprising some bytes are as the text of a language. A score is in half bits, less what the
// same bytes would cost in a charset that has no model here, so the lowest is the likeliest
// reading. A character that only repeats the one before it, as in a ruled line, is no evidence
// either way.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "filters/charset/coder.hpp"
#include "filters/charset/tables.hpp"

namespace escpipe::charset {

using Score = std::int64_t;

/// Of bytes that are invalid in a charset.
inline constexpr Score impossible = std::numeric_limits<Score>::max();

/// In the charset of `decoder`, whose table is `pairs`.
Score score_as_japanese(Decoder& decoder, const PairTable& pairs, std::string_view bytes);

/// Whether the bytes score lower than `rival` as Chinese in GBK or Big5, or as Korean in EUC-KR.
bool some_neighbour_beats(Score rival, std::string_view bytes);

}  // namespace escpipe::charset
