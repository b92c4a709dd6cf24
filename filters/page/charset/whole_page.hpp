// For a page that is all at hand, as in an archive.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <escpipe/catalogue.hpp>

#include "filters/page/charset/choice.hpp"

namespace escpipe::page {

/// Reads any number of pages, on one thread.
class WholePageReader {
 public:
  std::optional<CharsetChoice> choose(std::string_view bytes, ServedAs served_as,
                                      const Hints& hints);

  /// Right after `choose`: that page as valid UTF-8, with its labels as they are. UTF-8's byte
  /// order mark is kept, and UTF-16's is dropped. The result is the page's own bytes if they need
  /// no change, and else valid until the next call.
  std::string_view decode(const charset::Charset& charset);

  /// Makes the labels in a page of UTF-8 true. Returns whether a browser would then see a
  /// declaration.
  bool relabel(std::string& page);

 private:
  std::string_view page_;
  Evidence evidence_;
  Converter converter_;
  PageRewriter rewriter_;
  std::string decoded_;
};

}  // namespace escpipe::page
