#pragma once

namespace escpipe::charset {

/// About -log2 of the chance that Japanese text has the non-ASCII character `current` between its
/// two neighbours (0 at an end). The figures come from the structure of JIS X 0208 and of the kana,
/// and are fitted to no corpus.
double japanese_bits(char32_t before, char32_t current, char32_t after);

}  // namespace escpipe::charset
