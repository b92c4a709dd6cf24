#include "filters/page/parse/elements.hpp"

#include <algorithm>

namespace escpipe::page {
namespace {

/// Follows from the rules in `OpenElements::open`.
constexpr Place usual_place_of(const Element& element) {
  constexpr Place nowhere{.heeded = 0, .expected = 1};
  constexpr unsigned always = is::foreign | is::select;
  if (element.steers_tokenizer() && element.role != Role::form_control) return nowhere;
  if (element.in(is::preformatted | is::scope)) return nowhere;
  switch (element.nesting) {
    case Nesting::ordinary:
    case Nesting::formatting: return {always};
    case Nesting::anchor: return {always | is::anchor};
    case Nesting::block:
    case Nesting::paragraph: return {always | is::paragraph};
    case Nesting::list_item: return {always | is::paragraph | is::list, is::list};
    default: return nowhere;
  }
}

}  // namespace

template <class Change>
constexpr void ElementTable::for_each(std::string_view names, Change change) {
  while (!names.empty()) {
    const Name name(names.substr(0, names.find(' ')));
    const std::uint64_t key = name.key();
    std::size_t index = 1;
    while (index < size_ && entries_[index].key != key) ++index;
    if (index == size_) entries_[size_++] = {key, {}, static_cast<std::uint8_t>(name.size())};
    change(entries_[index].element);
    if (entries_[index].element.steers_tokenizer()) notable_.add(names);
    names.remove_prefix(std::min(names.size(), name.size() + 1));
  }
}

template <class Value>
constexpr void ElementTable::set(Value Element::* property, Value value, std::string_view names) {
  for_each(names, [&](Element& element) { element.*property = value; });
}

constexpr void ElementTable::add(unsigned sets, std::string_view names) {
  for_each(names, [&](Element& element) { element.sets |= sets; });
}

constexpr void ElementTable::describe_tokenizing() {
  set(&Element::mode, TextMode::rcdata, "textarea title");
  set(&Element::mode, TextMode::raw_text, "iframe noembed noframes noscript style xmp");
  set(&Element::mode, TextMode::script, "script");
  set(&Element::mode, TextMode::plaintext, "plaintext");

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

  add(is::html_only,
      "b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i "
      "img li listing menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u "
      "ul var");
  add(is::empty,
      "area base basefont bgsound body br col embed frame head hr html image img input keygen link "
      "meta param source track wbr");
}

constexpr void ElementTable::describe_nesting() {
  constexpr std::string_view containers =
      "article aside blockquote center details dialog dir dl fieldset figcaption figure footer "
      "header hgroup hr listing main menu nav ol plaintext pre search section summary ul xmp";
  set(&Element::nesting, Nesting::block, containers);
  set(&Element::nesting, Nesting::block, "address div");
  set(&Element::nesting, Nesting::formatting,
      "b big code em font i nobr s small strike strong tt u");
  set(&Element::nesting, Nesting::implied, "body frameset head html");
  set(&Element::nesting, Nesting::anchor, "a");
  set(&Element::nesting, Nesting::paragraph, "p");
  set(&Element::nesting, Nesting::heading, "h1 h2 h3 h4 h5 h6");
  set(&Element::nesting, Nesting::list_item, "li");
  set(&Element::nesting, Nesting::definition, "dd dt");
  set(&Element::nesting, Nesting::button, "button");
  set(&Element::nesting, Nesting::form, "form");
  set(&Element::nesting, Nesting::select, "select");
  set(&Element::nesting, Nesting::option, "option");
  set(&Element::nesting, Nesting::option_group, "optgroup");
  set(&Element::nesting, Nesting::ruby_part, "rb rp rt rtc");
  set(&Element::nesting, Nesting::table, "table");
  set(&Element::nesting, Nesting::caption, "caption col colgroup");
  set(&Element::nesting, Nesting::table_section, "tbody tfoot thead");
  set(&Element::nesting, Nesting::row, "tr");
  set(&Element::nesting, Nesting::cell, "td th");

  add(is::special, "address div p");
  add(is::special | is::item_scope, containers);
  add(is::special | is::item_scope,
      "button dd dt form h1 h2 h3 h4 h5 h6 li select tbody tfoot thead tr");
  add(is::special | is::item_scope | is::scope,
      "applet caption marquee object table td template th");
  add(is::list, "ol ul");
  add(is::self_ending, "dd dt li optgroup option p rb rp rt rtc");
  add(is::paragraph, "p");
  add(is::anchor, "a");
  add(is::table, "table");
  add(is::select, "select");
  add(is::fragment | is::inert, "template");
  add(is::noscript, "noscript");
}

constexpr void ElementTable::describe_text() {
  constexpr std::string_view keeping_space = "listing plaintext pre textarea xmp";
  add(is::preformatted, keeping_space);
  set(&Element::kind, Kind::preformatted, keeping_space);
  set(&Element::kind, Kind::unseen,
      "annotation annotation-xml audio datalist iframe noembed noframes noscript rp rt script "
      "style svg template title video");
  set(&Element::kind, Kind::anchor, "a");
  set(&Element::kind, Kind::image, "image img");
  set(&Element::kind, Kind::emphasis, "em i");
  set(&Element::kind, Kind::strong, "b strong");
  set(&Element::kind, Kind::struck, "del s strike");
  set(&Element::kind, Kind::code, "code kbd samp tt");
  set(&Element::kind, Kind::superscript, "sup");
  set(&Element::kind, Kind::subscript, "sub");
  set(&Element::kind, Kind::line_break, "br");
  set(&Element::kind, Kind::rule, "hr");
  set(&Element::kind, Kind::paragraph, "p");
  set(&Element::kind, Kind::heading_1, "h1");
  set(&Element::kind, Kind::heading_2, "h2");
  set(&Element::kind, Kind::heading_3, "h3");
  set(&Element::kind, Kind::heading_4, "h4");
  set(&Element::kind, Kind::heading_5, "h5");
  set(&Element::kind, Kind::heading_6, "h6");
  set(&Element::kind, Kind::quote, "blockquote");
  set(&Element::kind, Kind::bullet_list, "dir menu ul");
  set(&Element::kind, Kind::numbered_list, "ol");
  set(&Element::kind, Kind::item, "li");
  set(&Element::kind, Kind::table, "table");
  set(&Element::kind, Kind::caption, "caption");
  set(&Element::kind, Kind::row, "tr");
  set(&Element::kind, Kind::cell, "td");
  set(&Element::kind, Kind::head_cell, "th");

  set(&Element::gap, Gap::space, "button input");
  set(&Element::gap, Gap::line,
      "address article aside blockquote br caption center dd details dialog dir div dl dt fieldset "
      "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main "
      "menu nav ol optgroup option p plaintext pre search section select summary table textarea tr "
      "ul xmp");
}

/// False if two names want one slot.
constexpr bool ElementTable::fill_slots() {
  slots_ = {};
  for (std::size_t index = 1; index < size_; ++index) {
    std::uint8_t& slot = slots_[slot_of(entries_[index].key)];
    if (slot != 0) return false;
    slot = static_cast<std::uint8_t>(index);
  }
  return true;
}

constexpr ElementTable::ElementTable() {
  describe_tokenizing();
  describe_nesting();
  describe_text();
  for (Entry& entry : entries_) entry.element.usual_place = usual_place_of(entry.element);
  notable_.add("meta");
  while (!fill_slots()) factor_ *= 0xD1342543DE82EF95;
}

constinit const ElementTable elements;

}  // namespace escpipe::page
