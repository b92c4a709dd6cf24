#include "filters/page/markup_tag.hpp"

#include <algorithm>

namespace escpipe::html {
namespace {

/// A hash table of the names that matter, built during compilation.
class ElementTable {
 public:
  constexpr ElementTable();

  constexpr Element find(std::string_view name) const { return slots_[index_of(name)].element; }

 private:
  struct Slot {
    std::array<char, 15> name{};
    std::uint8_t size = 0;
    Element element;

    constexpr bool is_free_or(std::string_view wanted) const {
      return size == 0 || std::string_view(name.data(), size) == wanted;
    }
  };

  constexpr std::size_t index_of(std::string_view name) const {
    std::size_t index =
        name.size() * 67 + static_cast<std::size_t>(name.front() * 19 + name.back());
    while (!slots_[index % slots_.size()].is_free_or(name)) ++index;
    return index % slots_.size();
  }

  template <class Value>
  constexpr void set(Value Element::* property, Value value, std::string_view names) {
    while (!names.empty()) {
      const std::string_view name = names.substr(0, names.find(' '));
      Slot& slot = slots_[index_of(name)];
      std::ranges::copy(name, slot.name.begin());
      slot.size = static_cast<std::uint8_t>(name.size());
      slot.element.*property = value;
      names.remove_prefix(std::min(names.size(), name.size() + 1));
    }
  }

  std::array<Slot, 512> slots_{};
};

constexpr ElementTable::ElementTable() {
  set(&Element::content, Content::rcdata, "textarea title");
  set(&Element::content, Content::raw_text, "iframe noembed noframes noscript style xmp");
  set(&Element::content, Content::script, "script");
  set(&Element::content, Content::plaintext, "plaintext");

  set(&Element::role, Role::svg, "svg");
  set(&Element::role, Role::math, "math");
  set(&Element::role, Role::svg_integration_point, "desc foreignobject title");
  set(&Element::role, Role::math_integration_point, "mi mn mo ms mtext");
  set(&Element::role, Role::annotation_xml, "annotation-xml");
  set(&Element::role, Role::math_glyph, "malignmark mglyph");
  set(&Element::role, Role::font, "font");
  set(&Element::role, Role::select, "select");
  set(&Element::role, Role::form_control, "input textarea");
  set(&Element::role, Role::table, "table");
  set(&Element::role, Role::col, "col");
  set(&Element::role, Role::table_part, "caption colgroup tbody td tfoot th thead tr");
  set(&Element::role, Role::template_element, "template");
  set(&Element::role, Role::frameset, "frameset");

  set(&Element::breaks_out, true,
      "b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i "
      "img li listing menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u "
      "ul var");
  set(&Element::is_void, true,
      "area base basefont bgsound body br embed frame head hr html image img input keygen link "
      "meta param source track wbr");
}

constexpr ElementTable elements;

}  // namespace

Element element_named(const TagName& name) {
  return name.exact() ? elements.find(name.view()) : Element{};
}

}  // namespace escpipe::html
