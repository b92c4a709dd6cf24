// The stack of open elements (13.2.4.2), with those rules of tree construction that decide where
// an element ends. A stream cannot move what it has written, so nothing is re-parented.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "filters/page/parse/elements.hpp"

namespace escpipe::page {

class OpenElements {
 public:
  /// With `reads_noscript`, that element holds markup. No tag in it closes anything outside it, so
  /// the rest of the page is the same either way.
  explicit OpenElements(bool reads_noscript);

  /// In XML, any element may be closed by `/>`, and CDATA is text anywhere.
  void reset(bool is_xml);

  /// What a start tag has done.
  struct Opening {
    /// Its element is `top`. Parsers ignore some tags, such as `<td>` outside a table.
    bool counts = false;
    /// Answer with `drop_top`.
    bool is_empty = false;
    TextMode mode = TextMode::markup;
  };

  /// Whether all that this element's start tag does is `add_top`. If not, it is for `open`.
  bool only_opens(const Element& element) const {
    const auto [heeded, expected] = element.usual_place;
    return ((top().state | top().sets) & heeded) == expected && !is_xml_ &&
           depth_ + 1 < Node::max_depth;
  }
  const Node& add_top(const Name& name, const Element& element) {
    const unsigned around = top().state;
    Node& node = entries_[++depth_];
    describe(node, name, element);
    node.state = static_cast<std::uint8_t>(around | element.sets);
    return node;
  }

  Opening open(const Tag& tag, bool is_shadow_root);

  /// Whether all that this end tag does is `drop_top`. If not, it is for `close`.
  bool ends_only_top(const Tag& tag) const {
    return top().is(tag.name) && depth_ > noscript_ && top().nesting != Nesting::form &&
           entries_[depth_ - 1].nesting != Nesting::ended_form;
  }
  /// The result is valid until the next tag.
  const Node& drop_top() { return entries_[depth_--]; }

  void close(const Tag& tag);
  void close_noscript() { pop_through(std::exchange(noscript_, 0)); }
  void close_all() { pop_through(1); }

  /// What has happened to an element other than by `drop_top` or its own start tag.
  struct Change {
    enum What : std::uint8_t {
      opened,
      closed,
      /// Its end tag has come, but it may have been closed already for lack of room.
      lost_end,
    };
    Node node;
    What what;
  };

  /// In order. Take them after each call above.
  std::span<const Change> take_changes() { return {changes_.data(), std::exchange(changed_, 0)}; }
  bool has_changes() const { return changed_ != 0; }

  const Node& top() const { return entries_[depth_]; }

  /// Whether an open element is in one of these sets, which are `is::inherited`.
  bool inside(unsigned sets) const { return (top().state & sets) != 0; }
  /// One that holds markup.
  bool in_noscript() const { return noscript_ != 0; }
  bool in_foreign_content() const {
    return (top().sets & (is::foreign | is::scope)) == is::foreign;
  }
  bool allows_cdata() const { return is_xml_ || in_foreign_content(); }
  bool is_xml() const { return is_xml_; }

 private:
  static void describe(Node& node, const Name& name, const Element& element) {
    node.key = name.key();
    node.sets = element.sets;
    node.nesting = element.nesting;
    node.gap = element.gap;
    node.kind = element.kind;
  }
  static Node node_for(const Name& name, const Element& element) {
    Node node;
    describe(node, name, element);
    return node;
  }

  void note(Change::What what, const Node& node) { changes_[changed_++] = {node, what}; }
  void push(Node node);
  void push_implied(const Name& name);
  void pop();
  void pop_through(std::size_t index);
  void erase(std::size_t first, std::size_t count);

  /// The innermost element that matches, looking no further than one in `barriers`. Else zero.
  template <class Matches>
  std::size_t find_if(unsigned barriers, Matches matches) const;
  std::size_t find(Nesting nesting, unsigned barriers) const;
  std::size_t find(const Name& name, unsigned barriers) const;

  Opening open_foreign(const Tag& tag, const Element& element);
  Opening open_noscript(Node node);
  bool close_for_select(const Element& element);
  bool close_implied_by(const Element& element);
  bool close_for_table(Nesting part);
  void close_paragraph();
  void close_implied();

  bool close_foreign(const Name& name);
  void close_formatting(std::size_t index);
  void close_form();

  bool reads_noscript_;
  bool is_xml_ = false;
  /// The standard's form element pointer: until `</form>`, other forms are ignored.
  bool in_form_ = false;
  /// The stack has overflowed, so an end tag that matches nothing may still end a block.
  bool forgot_some_ = false;
  std::size_t depth_ = 0;
  /// The depth of the `noscript` that holds markup, or zero.
  std::size_t noscript_ = 0;
  std::size_t changed_ = 0;
  /// The first stands for html and body.
  std::array<Node, Node::max_depth> entries_;
  /// One tag can close every element, and supply a few.
  std::array<Change, Node::max_depth + 8> changes_;
};

}  // namespace escpipe::page
