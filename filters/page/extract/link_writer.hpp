#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "filters/page/extract/line_rules.hpp"
#include "filters/page/output_buffer.hpp"
#include "filters/page/parse/sink.hpp"

namespace escpipe::page {

/// An attribute that holds a link.
struct LinkAttribute {
  Name element;
  Name attribute;
};

/// Reads the value of `of=`. Throws `UsageError`.
std::vector<LinkAttribute> parse_link_attributes(std::string_view text);

/// Writes the links in some attributes, one a line.
class LinkWriter final : public Sink {
 public:
  LinkWriter(std::vector<LinkAttribute> wanted, const LineRules& rules);

  void want(WantedAttributes& wanted) const override;
  void open(const Node& node, Attributes attributes) override {
    if (!attributes.empty()) mention(node, attributes);
  }
  void mention(const Node& node, Attributes attributes) override;
  bool wants_text() const override { return false; }
  bool full() const override { return output_.size() >= high_water; }
  std::string_view take_output() override { return output_.take(); }
  void reset() override;

 private:
  void write_candidates(const Attribute& srcset);
  void write(std::string_view link);

  std::vector<LinkAttribute> wanted_;
  LineRules rules_;
  html::ReferenceRules references_;
  bool has_written_ = false;
  std::string storage_;
  OutputBuffer output_{2 * high_water};
};

}  // namespace escpipe::page
