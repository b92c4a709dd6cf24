// What the HTML Standard's tree construction (13.2.6), and a reader, know of an element by its
// name.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "filters/page/parse/name.hpp"

namespace escpipe::page {

/// How the tokenizer reads what is inside an HTML element.
enum class TextMode : std::uint8_t { markup, rcdata, raw_text, script, plaintext };

/// What parts two pieces of text. Of several in a row, the last in this list counts.
enum class Gap : std::uint8_t { none, space, line };

/// What an element is to a reader.
enum class Kind : std::uint8_t {
  other,
  /// A reader sees nothing of what it holds.
  unseen,
  anchor,
  image,
  emphasis,
  strong,
  struck,
  code,
  superscript,
  subscript,
  line_break,
  rule,
  paragraph,
  /// In order, so that their level is their distance from `paragraph`.
  heading_1,
  heading_2,
  heading_3,
  heading_4,
  heading_5,
  heading_6,
  quote,
  /// Its white space is kept.
  preformatted,
  bullet_list,
  numbered_list,
  item,
  table,
  caption,
  row,
  cell,
  head_cell,
};

constexpr bool is_heading(Kind kind) { return kind >= Kind::heading_1 && kind <= Kind::heading_6; }
constexpr bool is_cell(Kind kind) { return kind >= Kind::cell; }

/// The part that an element plays in deciding how later tags are tokenized.
enum class Role : std::uint8_t {
  none,
  svg_integration_point,
  math_integration_point,
  annotation_xml,
  /// Stays MathML inside a MathML integration point.
  math_glyph,
  /// Ends svg and math if it has certain attributes.
  font,
  table_part,
  // The roles above matter only inside svg and math, and those below anywhere.
  svg,
  math,
  select,
  /// Ends a select.
  form_control,
  table,
  col,
  template_element,
  frameset,
};

/// Which rule of tree construction opens and closes an element.
enum class Nesting : std::uint8_t {
  ordinary,
  /// Its end tag may be out of order (the adoption agency algorithm).
  formatting,
  /// Its start tag ends a paragraph.
  block,
  /// html, head and body, whose tags open and close nothing.
  implied,
  anchor,
  paragraph,
  heading,
  list_item,
  definition,
  button,
  form,
  select,
  option,
  option_group,
  ruby_part,
  /// A form whose end tag has come. It closes with the element that is open in it.
  ended_form,
  table,
  // The parts of a table, from the outside in.
  caption,
  table_section,
  row,
  cell,
};

/// Sets of elements, as bits.
namespace is {
enum : std::uint16_t {
  // These also hold for all that is inside the element.
  noscript = 1 << 0,
  preformatted = 1 << 1,
  paragraph = 1 << 2,
  anchor = 1 << 3,
  table = 1 << 4,
  select = 1 << 5,
  /// A template, whose content is parsed apart from the rest.
  fragment = 1 << 6,
  /// A template that is no shadow root: its content is no part of the page.
  inert = 1 << 7,
  inherited = 0xFF,

  // A search for an open element ends at these (13.2.4.2).
  special = 1 << 8,
  scope = 1 << 9,
  list = 1 << 10,
  /// Special, and not address, div or p.
  item_scope = 1 << 11,

  /// Its start tag ends svg and math (13.2.6.5).
  html_only = 1 << 12,
  /// As HTML, its start tag leaves no element open.
  empty = 1 << 13,
  /// Its end tag is implied by those of its parents (13.2.6.3).
  self_ending = 1 << 14,
  /// By its place in svg or math, not by its name.
  foreign = 1 << 15,
};
}  // namespace is

/// A test of the innermost open element: of the sets in `heeded`, it is in just the `expected`.
struct Place {
  std::uint16_t heeded = 0;
  std::uint16_t expected = 0;
};

struct Element {
  std::uint16_t sets = 0;
  TextMode mode = TextMode::markup;
  Role role = Role::none;
  Nesting nesting = Nesting::ordinary;
  Gap gap = Gap::none;
  Kind kind = Kind::other;
  /// Where its start tag is known to do nothing but open it. For some, that is nowhere.
  Place usual_place;

  constexpr bool in(unsigned set) const { return (sets & set) != 0; }
  /// Whether, outside svg and math, its tags bear on how later ones are tokenized.
  constexpr bool steers_tokenizer() const { return role >= Role::svg || mode != TextMode::markup; }
};

/// Knows a set of names by their first letters, with one shuffle for each. It errs only towards
/// yes. A name may be in the set if the entries for its letters' low nibbles share a bit.
struct PrefixFilter {
  static constexpr std::size_t length = 3;

  constexpr void add(std::string_view name) {
    for (std::size_t i = 0; i < length; ++i) groups[i][name.at(i) % 16] |= 1U << name[0] % 8;
  }

  alignas(16) std::array<std::array<std::uint8_t, 16>, length> groups{};
};

/// A perfect hash table of the names that matter, built during compilation.
class ElementTable {
 public:
  constexpr ElementTable();

  const Element& operator[](const Name& name) const {
    const std::uint64_t key = name.key();
    const std::size_t index = slots_[slot_of(key)];
    // No name that matters is longer than two words, so its size and key are enough to know it.
    const auto& entry = entries_[index];
    const bool found = (entry.key == key) & (entry.size == name.size());
    return entries_[found ? index : 0].element;
  }

  /// The elements that steer the tokenizer, and meta, which may declare a charset.
  const PrefixFilter& notable() const { return notable_; }

 private:
  struct Entry {
    std::uint64_t key = 0;
    Element element;
    std::uint8_t size = 0;
  };

  static constexpr int slot_bits = 11;
  constexpr std::size_t slot_of(std::uint64_t key) const {
    return key * factor_ >> (64 - slot_bits);
  }

  template <class Change>
  constexpr void for_each(std::string_view names, Change change);
  template <class Value>
  constexpr void set(Value Element::* property, Value value, std::string_view names);
  constexpr void add(unsigned sets, std::string_view names);
  constexpr void describe_tokenizing();
  constexpr void describe_nesting();
  constexpr void describe_text();
  constexpr bool fill_slots();

  /// The first is that of all other names.
  std::array<Entry, 152> entries_{};
  std::size_t size_ = 1;
  std::array<std::uint8_t, 1 << slot_bits> slots_{};
  std::uint64_t factor_ = 1;
  PrefixFilter notable_;
};

extern const ElementTable elements;

/// An element of a page, as the parser has placed it.
struct Node {
  /// As deep as browsers nest elements.
  static constexpr std::size_t max_depth = 512;

  /// Its name's.
  std::uint64_t key = 0;
  std::uint16_t sets = 0;
  /// Less than `max_depth`, and shared with no other open element: an index for what a sink must
  /// remember until the element closes.
  std::uint16_t slot = 0;
  /// The `is::inherited` sets, of this element and those around it.
  std::uint8_t state = 0;
  Nesting nesting = Nesting::ordinary;
  /// What its edges make.
  Gap gap = Gap::none;
  Kind kind = Kind::other;

  bool is(const Name& name) const { return key == name.key(); }
  bool in(unsigned set) const { return (sets & set) != 0; }
};

struct Tag {
  Name name;
  bool is_end = false;
  bool self_closing = false;

  const Element& element() const { return elements[name]; }

  friend bool operator==(const Tag&, const Tag&) = default;
};

}  // namespace escpipe::page
