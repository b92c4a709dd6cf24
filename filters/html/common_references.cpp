#include "filters/html/common_references.hpp"

#include "filters/html/reference_match.hpp"

namespace escpipe::html {

const CommonReferences& CommonReferences::get() {
  static const CommonReferences table;
  return table;
}

// Of two that want one slot, the later has it.
CommonReferences::CommonReferences() {
  for (const char* name :
       {"#8211;", "#8212;", "#8216;", "#8217;", "#8220;", "#8221;", "#8230;",  "#160;",  "#34;",
        "#38;",   "#038;",  "#x2F;",  "#039;",  "#x27;",  "#39;",   "hellip;", "ndash;", "mdash;",
        "ldquo;", "rdquo;", "rsquo;", "apos;",  "nbsp;",  "quot;",  "lt;",     "gt;",    "amp;"}) {
    add(name);
  }
}

void CommonReferences::add(std::string_view name) {
  std::array<char, match_lookahead> reference{'&'};
  name.copy(&reference[1], name.size());
  const std::uint64_t key = load_word(&reference[1]);
  entries_[slot(key)] = {key, match_reference(reference.data(), {}).text};
}

}  // namespace escpipe::html
