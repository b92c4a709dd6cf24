#include "filters/page/parse/context.hpp"

#include <algorithm>
#include <span>

namespace escpipe::page {
namespace {

/// Whether such an element, inside an integration point, may be ignored, be foreign after all, or
/// close elements outside it.
bool upsets_nesting(Role role) {
  return role == Role::select || role == Role::table || role == Role::col ||
         role == Role::table_part || role == Role::template_element || role == Role::math_glyph;
}

}  // namespace

TextMode Context::on_tag(const Tag& tag, Doubt& doubt) {
  if (!tag.is_end) return on_start_tag(tag, doubt);
  if (!unknown_) on_end_tag(tag, doubt);
  return TextMode::markup;
}

bool Context::allows_cdata(Doubt& doubt) const {
  // In HTML it is a comment, but the page may be XHTML. Parsers differ at integration points.
  return in_foreign_content() || doubt.ask(true);
}

bool Context::absorb(const Context& other) {
  if (unknown_ || other.unknown_) {
    lose_track();
    return true;
  }
  if (!std::ranges::equal(std::span(open_).first(depth_),
                          std::span(other.open_).first(other.depth_))) {
    return false;
  }
  maybe_in_select_ |= other.maybe_in_select_;
  maybe_template_start_ |= other.maybe_template_start_;
  return true;
}

void Context::copy(const Context& other) {
  depth_ = other.depth_;
  std::copy_n(other.open_.begin(), depth_, open_.begin());
  unknown_ = other.unknown_;
  maybe_in_select_ = other.maybe_in_select_;
  maybe_template_start_ = other.maybe_template_start_;
}

void Context::reset() {
  depth_ = 0;
  unknown_ = maybe_in_select_ = maybe_template_start_ = false;
}

TextMode Context::on_start_tag(const Tag& tag, Doubt& doubt) {
  const Element& element = tag.element();
  if (unknown_) {
    const bool is_raw = element.mode != TextMode::markup && doubt.ask(!tag.self_closing);
    return is_raw ? element.mode : TextMode::markup;
  }
  if (is_foreign(element)) {
    const bool breaks_out =
        element.in(is::html_only) || (element.role == Role::font && doubt.ask(true));
    if (!breaks_out) {
      on_foreign_start_tag(tag, element, doubt);
      return TextMode::markup;
    }
    leave_foreign_content();
  }
  return on_html_start_tag(tag, element, doubt);
}

/// The tree construction dispatcher (13.2.6), for a start tag.
bool Context::is_foreign(const Element& element) const {
  if (depth_ == 0) return false;
  switch (top().kind) {
    case Kind::annotation_xml: return element.role != Role::svg;
    case Kind::math_integration_point: return element.role == Role::math_glyph;
    default: return in_foreign_content();
  }
}

TextMode Context::on_html_start_tag(const Tag& tag, const Element& element, Doubt& doubt) {
  note_html_start_tag(element.role);
  const bool starts_foreign = element.role == Role::svg || element.role == Role::math;
  if (!starts_foreign && element.mode == TextMode::markup) {
    if (depth_ > 0) open_html_element(tag, element);
    return TextMode::markup;
  }
  const bool may_be_ignored = maybe_in_select_ && depth_ == 0 && element.mode != TextMode::script;
  // In XML, `<title/>` is a whole element.
  const bool may_be_empty = tag.self_closing && !starts_foreign;
  if ((may_be_ignored || may_be_empty) && doubt.ask(may_be_empty)) return TextMode::markup;
  if (starts_foreign && !tag.self_closing) {
    push({tag.name, element.role == Role::svg ? Kind::svg : Kind::math});
  }
  return element.mode;
}

void Context::note_html_start_tag(Role role) {
  switch (role) {
    case Role::select: maybe_in_select_ = true; break;
    case Role::form_control: maybe_in_select_ = false; break;
    case Role::table: maybe_template_start_ = false; break;
    case Role::frameset: lose_track(); break;
    case Role::template_element:
      maybe_template_start_ = true;
      if (maybe_in_select_) lose_track();
      break;
    case Role::col:
      if (maybe_template_start_) lose_track();
      break;
    default: break;
  }
}

/// HTML inside an integration point is followed while its tags nest. A start tag may close elements
/// that stay on our stack, which is harmless unless their end tags could match a foreign element.
void Context::open_html_element(const Tag& tag, const Element& element) {
  const auto is_foreign_namesake = [&](const Open& open) {
    return open.kind != Kind::html && open.name == tag.name;
  };
  if (element.in(is::empty) && element.role != Role::col) return;
  if (upsets_nesting(element.role) ||
      std::ranges::any_of(std::span(open_).first(depth_), is_foreign_namesake)) {
    lose_track();
  } else {
    push({tag.name, Kind::html});
  }
}

void Context::on_foreign_start_tag(const Tag& tag, const Element& element, Doubt& doubt) {
  if (tag.self_closing) return;
  Kind kind = Kind::math;
  if (top().kind == Kind::svg) {
    kind = element.role == Role::svg_integration_point ? Kind::integration_point : Kind::svg;
  } else if (element.role == Role::math_integration_point) {
    kind = Kind::math_integration_point;
  } else if (element.role == Role::annotation_xml) {
    // Its `encoding` attribute decides.
    kind = doubt.ask(false) ? Kind::integration_point : Kind::annotation_xml;
  }
  push({tag.name, kind, tag.name == "script"_name || tag.name == "style"_name});
}

void Context::on_end_tag(const Tag& tag, Doubt& doubt) {
  const Role role = tag.element().role;
  if (role == Role::template_element) maybe_template_start_ = true;
  if (depth_ == 0) {
    if (role == Role::select) maybe_in_select_ = false;
  } else if (tag.name == top().name) {
    --depth_;
  } else {
    on_foreign_end_tag(tag, doubt);
  }
}

/// An end tag that is not the current element's (13.2.6.5).
void Context::on_foreign_end_tag(const Tag& tag, Doubt& doubt) {
  if (!tag.name.exact()) return lose_track();
  if (tag.name == "p"_name || tag.name == "br"_name) {
    leave_foreign_content();
    if (depth_ > 0 && top().kind == Kind::html) lose_track();
    return;
  }
  for (std::uint8_t index = depth_; index-- > 0;) {
    if (open_[index].kind == Kind::html) return lose_track();
    if (open_[index].name == tag.name) {
      depth_ = index;
      return;
    }
  }
  // It closes an HTML element around all of these, if there is one.
  if (doubt.ask(true)) depth_ = 0;
}

void Context::leave_foreign_content() {
  while (in_foreign_content()) --depth_;
}

void Context::push(const Open& element) {
  if (depth_ == open_.size() || !element.name.exact()) return lose_track();
  open_[depth_++] = element;
}

void Context::lose_track() {
  reset();
  unknown_ = true;
}

}  // namespace escpipe::page
