#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "filters/page/consumer.hpp"
#include "filters/page/extract/text_writer.hpp"
#include "filters/page/parse/elements.hpp"

namespace escpipe::page {

/// An attribute that holds a link.
struct LinkAttribute {
  Name element;
  Name attribute;
};

/// The `href` of `a` and `area`.
std::vector<LinkAttribute> hyperlinks();

/// Writes the values of some attributes, one a line, once their tag has ended.
class LinkWriter {
 public:
  static constexpr std::size_t max_link = std::size_t{32} * 1024;
  static constexpr std::size_t max_attributes = 32;

  struct Base {
    std::string link;
    /// How much had been written before it.
    std::size_t position;
  };

  /// With `finds_base`, the first `<base href>` is kept aside, which allocates.
  LinkWriter(std::vector<LinkAttribute> wanted, const LineRules& rules, bool finds_base);

  bool wants(const Tag& tag) const {
    for (const LinkAttribute& each : wanted_) {
      if (each.element == tag.name) return !tag.is_end;
    }
    return false;
  }

  /// Takes the start of a tag with attributes, of which the calls below tell.
  void begin_tag(const Tag& tag);
  bool in_tag() const { return in_tag_; }

  void begin_attribute();
  void add_to_name(std::string_view bytes);

  /// Whether the value that has begun is a link.
  bool wants_value() {
    if (in_name_) end_name();
    return in_link_;
  }
  /// With its references decoded.
  void add_to_value(std::string_view bytes);

  /// The links are dropped unless the tag `counts`.
  void end_tag(bool counts);

  void reset();
  std::string_view take_output() { return output_.take(); }
  const std::optional<Base>& base() const { return base_; }

 private:
  void end_name();
  void end_attribute();

  std::vector<LinkAttribute> wanted_;
  LineRules rules_;
  bool finds_base_;
  std::optional<Base> base_;

  // Of the tag being read.
  bool in_tag_ = false;
  bool in_name_ = false;
  bool in_link_ = false;
  bool too_long_ = false;
  Name element_;
  Name attribute_;
  /// A bit for each of `wanted_`: of an attribute that is repeated, the first counts.
  std::uint32_t seen_ = 0;
  /// Its links, each with a separator after it, and where the last one starts.
  OutputBuffer links_;
  char* link_ = nullptr;

  OutputBuffer output_;
  std::size_t written_ = 0;
};

}  // namespace escpipe::page
