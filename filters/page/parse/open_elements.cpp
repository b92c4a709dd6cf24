#include "filters/page/parse/open_elements.hpp"

namespace escpipe::page {
namespace {

bool has(const std::vector<Name>& names, const Name& name) {
  return std::ranges::find(names, name) != names.end();
}

bool has_root(const std::vector<Name>& names) {
  return has(names, "html"_name) || has(names, "body"_name);
}

bool is_table_part(Nesting nesting) { return nesting > Nesting::table; }

}  // namespace

OpenElements::OpenElements(Selection selection) : selection_(std::move(selection)) {
  Entry& root = entries_[0];
  if (selection_.only.empty() || has_root(selection_.only)) root.state |= is::chosen;
  if (has_root(selection_.skip)) root.state |= is::unseen;
}

void OpenElements::reset(bool is_xml) {
  is_xml_ = is_xml;
  in_form_ = forgot_some_ = false;
  gap_ = Gap::none;
  depth_ = 0;
}

OpenElements::Opening OpenElements::open(const Tag& tag) {
  const Element& element = tag.element();
  if (in_foreign_content()) [[unlikely]] {
    if (!element.in(is::html_only) && element.role != Role::font) {
      open_foreign(tag, element);
      return {.counts = true};
    }
    while (in_foreign_content()) pop();
  }
  if (inside(is::select) && !make_way_in_select(element)) return {};
  if (element.nesting > Nesting::formatting && !close_implied_by(element)) return {};
  if (element.role == Role::svg || element.role == Role::math) [[unlikely]] {
    open_foreign(tag, element);
    return {.counts = true};
  }
  push(entry_for(tag.name, element));
  if (!element.in(is::empty) && !(is_xml_ && tag.self_closing)) return {true, element.mode};
  pop();
  return {.counts = true};
}

void OpenElements::open_foreign(const Tag& tag, const Element& element) {
  Entry entry = entry_for(tag.name, element);
  entry.nesting = Nesting::ordinary;
  entry.sets = (entry.sets & (is::unseen | is::preformatted | is::chosen)) | is::foreign;
  if (element.role == Role::svg_integration_point || element.role == Role::math_integration_point) {
    entry.sets |= is::special | is::item_scope | is::scope;
  }
  push(entry);
  if (tag.self_closing) pop();
}

/// 13.2.6.4.16, as it stood until 2025. False if the tag is ignored.
bool OpenElements::make_way_in_select(const Element& element) {
  const bool ends_cell = inside(is::table) && element.nesting >= Nesting::table;
  if (element.role == Role::form_control || element.role == Role::select || ends_cell) {
    pop_through(find(Nesting::select, is::inert));
    return element.role != Role::select;
  }
  return element.nesting == Nesting::option || element.nesting == Nesting::option_group ||
         element.mode == TextMode::script || element.in(is::inert) ||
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
      if (!inside(is::inert) && std::exchange(in_form_, true)) return false;
      break;
    case Nesting::table: pop_through(find(Nesting::table, is::scope)); break;
    default:
      if (is_table_part(element.nesting)) return make_way_in_table(element.nesting);
  }
  close_paragraph();
  return true;
}

/// Leaves open the part of the table that holds such a part, and supplies it if it is missing.
bool OpenElements::make_way_in_table(Nesting part) {
  if (!inside(is::table)) return false;
  const auto holds_part = [&](Nesting open) {
    return open == Nesting::table || (open >= Nesting::table_section && open < part);
  };
  while (depth_ > 0 && !holds_part(top().nesting)) pop();
  if (part >= Nesting::row && top().nesting == Nesting::table) push_implied("tbody"_name);
  if (part == Nesting::cell && top().nesting == Nesting::table_section) push_implied("tr"_name);
  return true;
}

void OpenElements::close_paragraph() {
  if (inside(is::paragraph)) pop_through(find(Nesting::paragraph, is::scope));
}

void OpenElements::close_implied() {
  while ((top().sets & is::self_ending) != 0) pop();
}

/// An end tag that is not simply the current element's.
void OpenElements::close_other(const Tag& tag) {
  const Element& element = tag.element();
  if ((top().sets & is::foreign) != 0 && close_foreign(tag.name)) return;
  const bool in_select_counts = element.nesting >= Nesting::table || element.in(is::inert) ||
                                element.nesting == Nesting::select ||
                                element.nesting == Nesting::option_group;
  if (inside(is::select) && !in_select_counts) return;
  if (forgot_some_ && shows_text()) gap_ = std::max(gap_, element.gap);

  // Where these have nothing to close, they make an empty element.
  if (tag.name == "br"_name || element.nesting == Nesting::paragraph) {
    while (in_foreign_content()) pop();
    if (tag.name == "br"_name || !inside(is::paragraph)) push_implied(tag.name);
    return pop_through(find(tag.name, is::scope));
  }
  if (element.nesting >= Nesting::table) return pop_through(find(tag.name, is::table | is::inert));
  switch (element.nesting) {
    case Nesting::implied: return;
    case Nesting::anchor:
    case Nesting::formatting: return close_formatting(find(tag.name, is::scope));
    case Nesting::heading: return pop_through(find(Nesting::heading, is::scope));
    case Nesting::list_item: return pop_through(find(tag.name, is::scope | is::list));
    case Nesting::form: return close_form();
    default:
      if (element.in(is::inert)) return pop_through(find(tag.name, 0));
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
  gap_ = std::max(gap_, entries_[index].gap);
  erase(index, 1);
}

/// What is still open inside a form stays open, and inside it.
void OpenElements::close_form() {
  if (!inside(is::inert) && !std::exchange(in_form_, false)) return;
  const std::size_t index = find(Nesting::form, is::scope);
  if (index == 0) return;
  close_implied();
  if (depth_ == index) return pop();
  Entry& child = entries_[index + 1];
  child.sets |= entries_[index].sets & is::inherited;
  child.own_gap = Gap::line;
  erase(index, 1);
}

OpenElements::Entry OpenElements::entry_for(const Name& name, const Element& element) const {
  Entry entry{name.key(), element.sets, 0, element.nesting, element.gap};
  if (selection_.only.empty() && selection_.skip.empty()) return entry;
  if (has(selection_.only, name)) {
    entry.sets |= is::chosen;
    if (name == "title"_name) entry.sets &= ~is::unseen;
  }
  if (has(selection_.skip, name)) entry.sets |= is::unseen;
  return entry;
}

void OpenElements::place_under(const Entry& parent, Entry& entry) {
  unsigned around = parent.state;
  if ((entry.sets & is::scope) != 0 || entry.nesting == Nesting::button) around &= ~is::paragraph;
  if ((entry.sets & is::inert) != 0) around &= ~(is::table | is::select);
  entry.state = static_cast<std::uint8_t>(around | entry.sets);
  // What `only` names has lines of its own.
  entry.gap = !shows(entry.state) ? Gap::none : shows(around) ? entry.own_gap : Gap::line;
}

void OpenElements::push(Entry entry) {
  if (depth_ + 1 == capacity) [[unlikely]] {
    // The outermost elements shape the page, and the innermost are the next to end.
    erase(capacity / 4, capacity / 2);
    forgot_some_ = true;
  }
  place_under(top(), entry);
  gap_ = std::max(gap_, entry.gap);
  entries_[++depth_] = entry;
}

/// Zero closes nothing.
void OpenElements::pop_through(std::size_t index) {
  while (index > 0 && depth_ >= index) pop();
}

void OpenElements::erase(std::size_t first, std::size_t count) {
  depth_ -= count;
  for (std::size_t index = first; index <= depth_; ++index) {
    entries_[index] = entries_[index + count];
    place_under(entries_[index - 1], entries_[index]);
  }
}

template <class Matches>
std::size_t OpenElements::find_if(unsigned barriers, Matches matches) const {
  for (std::size_t index = depth_; index > 0; --index) {
    if (matches(entries_[index])) return index;
    if ((entries_[index].sets & barriers) != 0) break;
  }
  return 0;
}

std::size_t OpenElements::find(Nesting nesting, unsigned barriers) const {
  return find_if(barriers, [&](const Entry& entry) { return entry.nesting == nesting; });
}

std::size_t OpenElements::find(const Name& name, unsigned barriers) const {
  return find_if(barriers, [key = name.key()](const Entry& entry) { return entry.key == key; });
}

}  // namespace escpipe::page
