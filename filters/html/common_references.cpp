#include "filters/html/common_references.hpp"

namespace escpipe::html {

const CommonReferences& CommonReferences::get() {
  static const CommonReferences table;
  return table;
}

CommonReferences::CommonReferences() {
  for (const char* name :
       {"#8217;", "#160;", "#34;", "#039;", "#x27;", "#39;", "hellip;", "ndash;", "mdash;",
        "ldquo;", "rdquo;", "rsquo;", "apos;", "nbsp;", "quot;", "lt;", "gt;", "amp;"}) {
    add(name);
  }
}

void CommonReferences::add(std::string_view name) {
  std::array<char, match_lookahead> reference{'&'};
  name.copy(&reference[1], name.size());
  const std::uint64_t word = load_word(&reference[1]);
  const std::uint64_t mask = (std::uint64_t{1} << 8 * name.size()) - 1;
  entries_[slot(word)] = {word, mask, match_reference(reference.data(), {})};
}

}  // namespace escpipe::html
