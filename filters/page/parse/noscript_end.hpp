#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "engine/core/ascii.hpp"
#include "filters/page/parse/tokenizer.hpp"

namespace escpipe::page {

/// Finds where a browser with scripts would end a `noscript`, while its content is read as markup.
/// So an `iframe`, a comment or a quote that is left open in one cannot swallow the page.
class NoscriptEnd {
 public:
  static constexpr std::string_view spelling = "</noscript";

  /// Whether `byte` ends the name of the end tag.
  bool feed(std::uint8_t byte) {
    const bool ends = matched_ == spelling.size() && (byte == '>' || byte == '/' || is_space(byte));
    const bool continues = matched_ < spelling.size() &&
                           ascii::to_lower(static_cast<char>(byte)) == spelling[matched_];
    matched_ = continues ? matched_ + 1 : byte == '<' ? 1 : 0;
    return ends;
  }

  bool begun() const { return matched_ != 0; }

  /// Unless it has `begun`, how many of these bytes it need not be fed.
  static std::size_t may_pass(std::string_view bytes) {
    for (std::size_t at = 0; (at = bytes.find('<', at)) != std::string_view::npos; ++at) {
      const std::string_view next = bytes.substr(at, spelling.size());
      if (ascii::equal_ignoring_case(next, spelling.substr(0, next.size()))) return at;
    }
    return bytes.size();
  }

 private:
  std::size_t matched_ = 0;
};

}  // namespace escpipe::page
