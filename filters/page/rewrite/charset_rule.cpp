#include "filters/page/rewrite/charset_rule.hpp"

namespace escpipe::page {

void CharsetRule::read(std::string_view& text) {
  for (; !is_decided_ && !text.empty(); text.remove_prefix(1)) {
    bytes_.push(text.front());
    is_decided_ = !may_go_on() || bytes_.full();
  }
}

bool CharsetRule::may_go_on() {
  // Behind a byte order mark the rule has no say, but would be as false once the mark is lost.
  const std::string_view opening = bytes().front() == '@' ? "@charset \"" : "\uFEFF@charset \"";
  if (bytes().size() <= opening.size()) return opening.starts_with(bytes());
  const std::string_view rest = bytes().substr(opening.size());
  const std::size_t end = rest.find_first_of("\";\r\n");
  if (end == std::string_view::npos || rest.substr(end) == "\"") return true;
  if (rest.substr(end) == "\";") {
    label_start_ = opening.size();
    label_size_ = end;
  }
  return false;
}

}  // namespace escpipe::page
