#include "filters/page/parse/view.hpp"

namespace escpipe::page {

Visibility::Visibility(Selection selection) : selection_(std::move(selection)) {}

void Visibility::want(WantedAttributes& wanted) const {
  for (const Selector& selector : selection_.only) selector.want(wanted);
  for (const Selector& selector : selection_.skip) selector.want(wanted);
}

void Visibility::reset() {
  title_ = Title::not_met;
  unseen_ = skipped_ = 0;
  chosen_ = selection_.only.empty() ? 1 : 0;
  // Every page has these, with or without their tags.
  for (const Name& root : {"html"_name, "body"_name}) enter_root({.key = root.key()}, {});
}

bool Visibility::enter_root(const Node& node, Attributes attributes) {
  const std::uint8_t marks = marks_for(node, attributes);
  // These tags may be repeated without end, and what they mark stays marked.
  count(is_selected() ? marks & skipped : skipped_ == 0 ? marks : 0, 1);
  return is_selected();
}

Visibility::Telling Visibility::enter_judging(const Node& node, Attributes attributes) {
  const bool showed = shows_;
  std::uint8_t& marks = marks_[node.slot];
  marks = marks_for(node, attributes);
  count(marks, 1);
  if (shows_) {
    marks |= told;
    return showed ? Telling::edge : Telling::edge_apart;
  }
  const bool is_in_noscript = (node.state & ~node.sets & is::noscript) != 0;
  const bool is_in_page = (node.state & is::inert) == 0 && (selection_.noscript || !is_in_noscript);
  if (is_in_page && title_ == Title::not_met && node.is("title"_name) && !node.in(is::foreign)) {
    title_ = Title::open;
  }
  return is_selected() && is_in_page ? Telling::mention : Telling::nothing;
}

Visibility::Telling Visibility::leave_marked(const Node& node) {
  const bool showed = shows_;
  const std::uint8_t marks = marks_[node.slot];
  count(marks, -1);
  if (title_ == Title::open && node.is("title"_name)) title_ = Title::closed;
  if ((marks & told) != 0) return showed && !shows_ ? Telling::edge_apart : Telling::edge;
  return showed ? Telling::gap : Telling::nothing;
}

std::uint8_t Visibility::marks_for(const Node& node, Attributes attributes) {
  const bool is_read_noscript = selection_.noscript && node.in(is::noscript);
  std::uint8_t marks = node.kind == Kind::unseen && !is_read_noscript ? unseen : 0;
  for (const Selector& selector : selection_.only) {
    if (!selector.matches(node, attributes, storage_)) continue;
    marks |= chosen;
    if (selector.element) marks &= ~unseen;
  }
  for (const Selector& selector : selection_.skip) {
    if (selector.matches(node, attributes, storage_)) return marks | skipped;
  }
  return marks;
}

void Visibility::count(std::uint8_t marks, int change) {
  if ((marks & unseen) != 0) unseen_ += change;
  if ((marks & skipped) != 0) skipped_ += change;
  if ((marks & chosen) != 0) chosen_ += change;
  shows_ = is_selected() && unseen_ == 0;
  is_plain_ = shows_ && selection_.only.empty() && selection_.skip.empty();
}

}  // namespace escpipe::page
