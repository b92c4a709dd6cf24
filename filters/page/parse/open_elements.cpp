#include "filters/page/parse/open_elements.hpp"

namespace escpipe::page {
namespace {

void place_under(const Node& parent, Node& node) {
  unsigned around = parent.state;
  if (node.in(is::scope) || node.nesting == Nesting::button) around &= ~is::paragraph;
  if (node.in(is::fragment)) around &= ~(is::table | is::select);
  node.state = static_cast<std::uint8_t>(around | node.sets);
}

bool is_table_part(Nesting nesting) { return nesting > Nesting::table; }

}  // namespace

OpenElements::OpenElements(bool reads_noscript) : reads_noscript_(reads_noscript) {
  for (std::size_t index = 0; index < entries_.size(); ++index) entries_[index].slot = index;
}

void OpenElements::reset(bool is_xml) {
  is_xml_ = is_xml;
  in_form_ = forgot_some_ = false;
  depth_ = noscript_ = changed_ = 0;
}

OpenElements::Opening OpenElements::open(const Tag& tag, bool is_shadow_root) {
  const Element& element = tag.element();
  if (in_foreign_content()) [[unlikely]] {
    if (!element.in(is::html_only) && element.role != Role::font) return open_foreign(tag, element);
    while (in_foreign_content()) pop();
  }
  if (inside(is::select) && !close_for_select(element)) return {};
  if (element.nesting > Nesting::formatting && !close_implied_by(element)) return {};
  if (element.role == Role::svg || element.role == Role::math) [[unlikely]] {
    return open_foreign(tag, element);
  }
  Node node = node_for(tag.name, element);
  const bool is_empty = element.in(is::empty) || (is_xml_ && tag.self_closing);
  if (element.in(is::noscript) && reads_noscript_ && !is_empty) return open_noscript(node);
  if (is_shadow_root) {
    node.sets &= ~is::inert;
    node.kind = Kind::other;
  }
  push(node);
  return {.counts = true, .is_empty = is_empty, .mode = element.mode};
}

OpenElements::Opening OpenElements::open_foreign(const Tag& tag, const Element& element) {
  Node node = node_for(tag.name, element);
  node.nesting = Nesting::ordinary;
  node.sets = (node.sets & is::preformatted) | is::foreign;
  if (element.role == Role::svg_integration_point || element.role == Role::math_integration_point) {
    node.sets |= is::special | is::item_scope | is::scope;
  }
  push(node);
  return {.counts = true, .is_empty = tag.self_closing};
}

OpenElements::Opening OpenElements::open_noscript(Node node) {
  if (in_noscript()) return {};
  node.sets |= is::scope;
  push(node);
  noscript_ = depth_;
  return {.counts = true};
}

/// 13.2.6.4.16, as it stood until 2025. False if the tag is ignored.
bool OpenElements::close_for_select(const Element& element) {
  const bool ends_cell = inside(is::table) && element.nesting >= Nesting::table;
  if (element.role == Role::form_control || element.role == Role::select || ends_cell) {
    pop_through(find(Nesting::select, is::fragment));
    return element.role != Role::select;
  }
  return element.nesting == Nesting::option || element.nesting == Nesting::option_group ||
         element.mode == TextMode::script || element.in(is::fragment) ||
         (element.nesting == Nesting::block && element.in(is::empty));
}

/// Closes what a start tag ends (13.2.6.4.7). False if the tag is ignored.
bool OpenElements::close_implied_by(const Element& element) {
  switch (element.nesting) {
    case Nesting::implied: return false;
    case Nesting::anchor:
      if (inside(is::anchor)) close_formatting(find(Nesting::anchor, is::scope));
      return true;
    case Nesting::button: pop_through(find(Nesting::button, is::scope)); return true;
    case Nesting::select: return true;
    case Nesting::option:
    case Nesting::option_group:
      if (top().nesting == Nesting::option) pop();
      if (top().nesting == element.nesting && inside(is::select)) pop();
      return true;
    case Nesting::ruby_part:
      if (top().nesting == Nesting::ruby_part) pop();
      return true;
    case Nesting::list_item:
    case Nesting::definition: pop_through(find(element.nesting, is::item_scope)); break;
    case Nesting::heading:
      close_paragraph();
      if (top().nesting == Nesting::heading) pop();
      break;
    case Nesting::form:
      if (!inside(is::fragment | is::noscript) && std::exchange(in_form_, true)) return false;
      break;
    case Nesting::table: pop_through(find(Nesting::table, is::scope)); break;
    default:
      if (is_table_part(element.nesting)) return close_for_table(element.nesting);
  }
  close_paragraph();
  return true;
}

/// Leaves open the part of the table that holds such a part, and supplies it if it is missing.
bool OpenElements::close_for_table(Nesting part) {
  if (!inside(is::table)) return false;
  const auto holds_part = [&](Nesting open) {
    return open == Nesting::table || (open >= Nesting::table_section && open < part);
  };
  while (depth_ > noscript_ && !holds_part(top().nesting)) pop();
  if (part >= Nesting::row && top().nesting == Nesting::table) push_implied("tbody"_name);
  if (part == Nesting::cell && top().nesting != Nesting::row) push_implied("tr"_name);
  return true;
}

void OpenElements::close_paragraph() {
  if (inside(is::paragraph)) pop_through(find(Nesting::paragraph, is::scope));
}

void OpenElements::close_implied() {
  while ((top().sets & is::self_ending) != 0) pop();
}

void OpenElements::close(const Tag& tag) {
  const Element& element = tag.element();
  if ((top().sets & is::foreign) != 0 && close_foreign(tag.name)) return;
  const bool in_select_counts = element.nesting >= Nesting::table || element.in(is::fragment) ||
                                element.nesting == Nesting::select ||
                                element.nesting == Nesting::option_group;
  if (inside(is::select) && !in_select_counts) return;
  if (forgot_some_) note(Change::lost_end, node_for(tag.name, element));

  // Where these have nothing to close, they make an empty element.
  if (tag.name == "br"_name || element.nesting == Nesting::paragraph) {
    while (in_foreign_content()) pop();
    if (tag.name == "br"_name || !inside(is::paragraph)) push_implied(tag.name);
    return pop_through(find(tag.name, is::scope));
  }
  if (element.nesting >= Nesting::table)
    return pop_through(find(tag.name, is::table | is::fragment));
  switch (element.nesting) {
    case Nesting::implied: return;
    case Nesting::anchor:
    case Nesting::formatting: return close_formatting(find(tag.name, is::scope));
    case Nesting::heading: return pop_through(find(Nesting::heading, is::scope));
    case Nesting::list_item: return pop_through(find(tag.name, is::scope | is::list));
    case Nesting::form: return close_form();
    default:
      if (element.in(is::fragment)) return pop_through(find(tag.name, 0));
      pop_through(find(tag.name, element.in(is::special) ? is::scope : is::special));
  }
}

/// 13.2.6.5. False if the tag is left to the rules for HTML.
bool OpenElements::close_foreign(const Name& name) {
  for (std::size_t index = depth_; (entries_[index].sets & is::foreign) != 0; --index) {
    if (entries_[index].key == name.key()) {
      pop_through(index);
      return true;
    }
  }
  return false;
}

/// What the adoption agency algorithm comes to: the blocks inside the element stay open without it.
void OpenElements::close_formatting(std::size_t index) {
  if (index == 0) return;
  while (depth_ > index && (top().sets & is::special) == 0) pop();
  if (depth_ == index) return pop();
  erase(index, 1);
}

/// What is still open inside a form stays open, and inside it.
void OpenElements::close_form() {
  if (!inside(is::fragment | is::noscript) && !std::exchange(in_form_, false)) return;
  const std::size_t index = find(Nesting::form, is::scope);
  if (index == 0) return;
  close_implied();
  if (depth_ == index) return pop();
  entries_[index].nesting = Nesting::ended_form;
  entries_[index].sets = 0;
}

void OpenElements::push(Node node) {
  if (depth_ + 1 == Node::max_depth) [[unlikely]] {
    // The outermost elements shape the page, and the innermost are the next to end.
    erase(Node::max_depth / 4, Node::max_depth / 2);
    forgot_some_ = true;
  }
  place_under(top(), node);
  node.slot = entries_[++depth_].slot;
  entries_[depth_] = node;
}

void OpenElements::push_implied(const Name& name) {
  push(node_for(name, elements[name]));
  note(Change::opened, top());
}

void OpenElements::pop() {
  do note(Change::closed, entries_[depth_--]);
  while (top().nesting == Nesting::ended_form);
}

/// Zero closes nothing.
void OpenElements::pop_through(std::size_t index) {
  while (index > 0 && depth_ >= index) pop();
}

void OpenElements::erase(std::size_t first, std::size_t count) {
  if (noscript_ >= first && noscript_ < first + count) {
    const std::size_t before = noscript_ - first;
    if (before > 0) erase(first, before);
    if (before + 1 < count) erase(first + 1, count - before - 1);
    return;
  }
  for (std::size_t index = first + count; index-- > first;) note(Change::closed, entries_[index]);
  // Their slots go to the top, for the next elements.
  Node* const start = &entries_[first];
  std::rotate(start, start + count, entries_.data() + depth_ + 1);
  depth_ -= count;
  if (noscript_ > first) noscript_ -= count;
  for (std::size_t index = first; index <= depth_; ++index) {
    place_under(entries_[index - 1], entries_[index]);
  }
}

template <class Matches>
std::size_t OpenElements::find_if(unsigned barriers, Matches matches) const {
  for (std::size_t index = depth_; index > noscript_; --index) {
    if (matches(entries_[index])) return index;
    if ((entries_[index].sets & barriers) != 0) break;
  }
  return 0;
}

std::size_t OpenElements::find(Nesting nesting, unsigned barriers) const {
  return find_if(barriers, [&](const Node& entry) { return entry.nesting == nesting; });
}

std::size_t OpenElements::find(const Name& name, unsigned barriers) const {
  return find_if(barriers, [key = name.key()](const Node& entry) { return entry.key == key; });
}

}  // namespace escpipe::page
