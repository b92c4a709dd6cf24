// The charset declarations inside a page.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace escpipe::payload {

/// Each label is a part of the page.
struct PageCharsets {
  /// Of the meta elements, in order. What looks like one in a comment or a script is none.
  std::vector<std::string_view> meta;
  /// Of `<?xml encoding="..."?>`.
  std::optional<std::string_view> xml;
};

/// `page` is in a charset that has ASCII as a subset.
PageCharsets find_page_charsets(std::string_view page);

}  // namespace escpipe::payload
