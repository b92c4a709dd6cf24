#include "filters/page/extract/anchor_list.hpp"

#include "engine/core/ascii.hpp"
#include "filters/page/extract/line_rules.hpp"
#include "filters/page/extract/links.hpp"

namespace escpipe::page {
namespace {

std::string_view within_text_limit(std::string_view line) {
  if (line.size() <= AnchorList::max_text) return line;
  std::size_t size = AnchorList::max_text;
  while (size > 0 && (line[size] & 0xC0) == 0x80) --size;
  return ascii::trim(line.substr(0, size));
}

}  // namespace

Anchor AnchorList::operator[](std::size_t index) const {
  const Entry& entry = entries_[index];
  return {view(entry.link), view(entry.text),
          entry.rel ? std::optional(view(*entry.rel)) : std::nullopt, entry.follows_base};
}

void AnchorList::want(WantedAttributes& wanted) const {
  for (const Name& element : {"a"_name, "area"_name, "base"_name}) wanted.add(element, "href"_name);
  if (!describes_) return;
  wanted.add("a"_name, "rel"_name);
  wanted.add("img"_name, "alt"_name);
}

void AnchorList::open(const Node& node, Attributes attributes) {
  owes_space_ |= node.gap != Gap::none || is_cell(node.kind);
  if (attributes.empty()) return;
  if (add(node, attributes) && describes_ && node.kind == Kind::anchor) {
    end_text();
    open_slot_ = node.slot;
    open_entry_ = entries_.size() - 1;
  } else if (node.kind == Kind::image && open_slot_ && alt_.empty()) {
    bool owes_space = false;
    append_on_one_line(alt_, attributes.value("alt"_name, storage_).value_or(""), owes_space);
  }
}

void AnchorList::close(const Node& node) {
  owes_space_ |= node.gap != Gap::none;
  if (open_slot_ == node.slot) end_text();
}

void AnchorList::mention(const Node& node, Attributes attributes) { add(node, attributes); }

/// False if the element is no hyperlink.
bool AnchorList::add(const Node& node, Attributes attributes) {
  const Attribute* const href = attributes.find("href"_name);
  if (!href) return false;
  has_base_ |= node.is("base"_name);
  const bool is_area = node.is("area"_name);
  if (node.kind != Kind::anchor && !is_area) return false;
  const std::string_view link = link_in(*href, storage_).value_or("");
  if (link.empty()) return false;

  Entry& entry = entries_.emplace_back(Entry{.link = keep(link), .follows_base = has_base_});
  if (!describes_) return true;
  if (const auto rel = attributes.value("rel"_name, storage_)) entry.rel = keep(*rel);
  if (is_area) {
    std::string alt;
    bool owes_space = false;
    append_on_one_line(alt, attributes.value("alt"_name, storage_).value_or(""), owes_space);
    entry.text = keep(within_text_limit(alt));
  }
  return true;
}

void AnchorList::text(std::string_view words) {
  if (open_slot_ && text_.size() <= max_text) append_on_one_line(text_, words, owes_space_);
}

void AnchorList::preformatted(std::string_view text) { this->text(text); }

void AnchorList::end_text() {
  if (!open_slot_) return;
  entries_[open_entry_].text = keep(within_text_limit(text_.empty() ? alt_ : text_));
  open_slot_.reset();
  text_.clear();
  alt_.clear();
}

AnchorList::Span AnchorList::keep(std::string_view text) {
  strings_ += text;
  return {strings_.size() - text.size(), text.size()};
}

void AnchorList::reset() {
  end_text();
  entries_.clear();
  strings_.clear();
  has_base_ = false;
}

}  // namespace escpipe::page
