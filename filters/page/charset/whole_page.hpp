// For a page that is all at hand, as in an archive.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <escpipe/catalogue.hpp>

#include "filters/page/charset/evidence.hpp"

namespace escpipe::page {

enum class CharsetSource { byte_order_mark, transport, valid_utf8, meta, xml_declaration, guess };

struct CharsetChoice {
  const charset::Charset* charset;
  CharsetSource source;
};

/// Reads any number of pages, on one thread.
class WholePageReader {
 public:
  /// Given the whole page. Null if it has no idea.
  using Guess = std::function<const charset::Charset*(std::string_view bytes)>;

  /// Chooses as `to-utf8` does, but passes over the labels that the text does not fit, and ends
  /// with a guess. `transport` may be null.
  std::optional<CharsetChoice> choose(std::string_view bytes, const charset::Charset* transport,
                                      ServedAs served_as, const Guess& guess);

  /// As valid UTF-8, with its labels as they are. UTF-8's byte order mark is kept, and UTF-16's is
  /// dropped. The result is `bytes` if that needs no change, and else valid until the next call.
  std::string_view decode(std::string_view bytes, const charset::Charset& charset);

  /// Makes the labels in a page of UTF-8 true. Returns whether a browser would then see a
  /// declaration.
  bool relabel(std::string& page);

 private:
  std::optional<CharsetChoice> choose_declared(std::string_view bytes, ServedAs served_as);

  Evidence evidence_;
  Converter converter_;
  PageRewriter rewriter_;
  simd::Utf8Validator validator_;
  std::string decoded_;
};

}  // namespace escpipe::page
