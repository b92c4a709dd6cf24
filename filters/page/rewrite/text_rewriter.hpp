#pragma once

#include <cstdint>
#include <string_view>

#include <escpipe/catalogue.hpp>

#include "filters/page/consumer.hpp"
#include "filters/page/rewrite/charset_rule.hpp"

namespace escpipe::page {

/// Copies a text that is not markup. A style sheet gets `utf-8` for the label in its `@charset`.
class TextRewriter final : public Consumer {
 public:
  explicit TextRewriter(ServedAs served_as) : is_css_(served_as == ServedAs::css) {}

  void finish() override { release(); }
  std::string_view take_output() override { return output_.take(); }
  void reset() override;
  std::uint64_t escapes() const override { return 0; }

 private:
  void read_padded(std::string_view text) override;
  void release();

  bool is_css_;
  CharsetRule rule_;
  bool holds_rule_ = is_css_;
  OutputBuffer output_{max_slice + 2 * CharsetRule::max_size};
};

}  // namespace escpipe::page
