// How messages show the words that users typed.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace escpipe {

/// `text` with the bytes of controls, bidirectional marks and invalid UTF-8 written as \xHH, so
/// that it cannot forge a line of a log or command a terminal.
std::string printable(std::string_view text);

/// The same, in quotes, and cut short if long.
std::string quote(std::string_view text);

/// "unknown WHAT 'word'; did you mean 'nearest'?" If no known word is near, it lists them instead,
/// unless they are very many.
std::string unknown_word(std::string_view what, std::string_view word,
                         std::span<const std::string> known);

}  // namespace escpipe
