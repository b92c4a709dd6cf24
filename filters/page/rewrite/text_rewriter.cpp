#include "filters/page/rewrite/text_rewriter.hpp"

#include <utility>

namespace escpipe::page {

void TextRewriter::reset() {
  rule_ = {};
  holds_rule_ = is_css_;
  output_.take();
}

void TextRewriter::read_padded(std::string_view text) {
  if (holds_rule_) rule_.read(text);
  if (rule_.is_decided()) release();
  output_.put(text);
}

void TextRewriter::release() {
  if (!std::exchange(holds_rule_, false)) return;
  const std::string_view held = rule_.bytes();
  const std::string_view label = rule_.label();
  if (label.empty() || charset::find_charset(label) == &charset::utf8()) return output_.put(held);
  output_.put({held.begin(), label.begin()});
  output_.put("utf-8");
  output_.put({label.end(), held.end()});
}

}  // namespace escpipe::page
