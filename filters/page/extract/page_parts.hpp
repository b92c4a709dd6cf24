#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <escpipe/catalogue.hpp>

#include "filters/page/extract/extractor.hpp"

namespace escpipe::page {

struct PageParts {
  /// The first title, with its white space collapsed.
  std::optional<std::string> title;
  /// The first `<base href>`, spelled as a link is.
  std::optional<std::string> base;
  /// What `html-text` makes of one value.
  std::string text;
  /// Those of `html-links`, each with a line feed after it.
  std::string links;
  /// How many bytes of `links` come before the base in the page.
  std::size_t links_before_base = 0;
};

/// Reads the parts of whole pages in one pass each, on one thread.
class PartsReader {
 public:
  struct Wanted {
    bool title = false;
    bool text = false;
    /// And the base.
    bool links = false;
  };

  explicit PartsReader(Wanted wanted);

  /// `page` is valid UTF-8. The result is valid until the next call.
  const PageParts& read(std::string_view page, ServedAs served_as);

 private:
  void collect();

  Extractor extractor_;
  PageParts parts_;
};

}  // namespace escpipe::page
