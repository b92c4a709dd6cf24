// The stack of open elements (13.2.4.2), with those rules of tree construction that decide where
// an element ends. A stream cannot move what it has written, so nothing is re-parented.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "filters/page/parse/elements.hpp"

namespace escpipe::page {

/// Which elements' text is wanted, of those that a reader sees.
struct Selection {
  std::vector<Name> skip;
  /// Empty for all.
  std::vector<Name> only;
};

class OpenElements {
 public:
  explicit OpenElements(Selection selection);

  /// In XML, any element may be closed by `/>`, and CDATA is text anywhere.
  void reset(bool is_xml);

  /// What a start tag has done.
  struct Opening {
    /// Parsers ignore some tags, such as `<td>` outside a table.
    bool counts = false;
    TextMode mode = TextMode::markup;
  };

  Opening open(const Tag& tag);

  void close(const Tag& tag) {
    const bool is_current = top().key == tag.name.key() && depth_ > 0;
    if (is_current && top().nesting != Nesting::form) return pop();
    close_other(tag);
  }

  /// The widest gap that the edges of elements have made since the last call.
  Gap take_gap() { return std::exchange(gap_, Gap::none); }

  /// Whether an open element is in one of these sets, which are `is::inherited`.
  bool inside(unsigned sets) const { return (top().state & sets) != 0; }
  bool shows_text() const { return shows(top().state); }
  bool in_foreign_content() const {
    return (top().sets & (is::foreign | is::scope)) == is::foreign;
  }
  bool allows_cdata() const { return is_xml_ || in_foreign_content(); }

 private:
  struct Entry {
    std::uint64_t key = 0;
    std::uint16_t sets = 0;
    /// The `is::inherited` sets, of this element and those around it.
    std::uint8_t state = 0;
    Nesting nesting = Nesting::ordinary;
    Gap own_gap = Gap::none;
    /// What its edges make: none if it is not shown.
    Gap gap = Gap::none;
  };

  /// As deep as browsers nest elements.
  static constexpr std::size_t capacity = 512;

  static bool shows(unsigned state) { return (state & (is::unseen | is::chosen)) == is::chosen; }
  static void place_under(const Entry& parent, Entry& entry);

  const Entry& top() const { return entries_[depth_]; }
  Entry entry_for(const Name& name, const Element& element) const;
  void push(Entry entry);
  void push_implied(const Name& name) { push(entry_for(name, elements[name])); }
  void pop() { gap_ = std::max(gap_, entries_[depth_--].gap); }
  void pop_through(std::size_t index);
  void erase(std::size_t first, std::size_t count);

  /// The innermost element that matches, looking no further than one in `barriers`. Else zero.
  template <class Matches>
  std::size_t find_if(unsigned barriers, Matches matches) const;
  std::size_t find(Nesting nesting, unsigned barriers) const;
  std::size_t find(const Name& name, unsigned barriers) const;

  void open_foreign(const Tag& tag, const Element& element);
  bool make_way_in_select(const Element& element);
  bool close_implied_by(const Element& element);
  bool make_way_in_table(Nesting part);
  void close_paragraph();
  void close_implied();

  void close_other(const Tag& tag);
  bool close_foreign(const Name& name);
  void close_formatting(std::size_t index);
  void close_form();

  Selection selection_;
  bool is_xml_ = false;
  /// The standard's form element pointer: until `</form>`, other forms are ignored.
  bool in_form_ = false;
  /// The stack has overflowed, so an end tag that matches nothing may still end a block.
  bool forgot_some_ = false;
  Gap gap_ = Gap::none;
  std::size_t depth_ = 0;
  /// The first stands for html and body.
  std::array<Entry, capacity> entries_;
};

}  // namespace escpipe::page
