#include "engine/records/xml/xml_path.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/wording.hpp"
#include "engine/records/xml/xml_value.hpp"

namespace escpipe::records {
namespace {

bool is_step(std::string_view step) {
  return step == "*" ||
         (!step.empty() && xml_name_starts.contains(step.front()) &&
          std::ranges::all_of(step, [](char c) { return xml_name_bytes.contains(c); }));
}

bool matches(std::string_view step, std::string_view name) { return step == name || step == "*"; }

bool declares_namespace(std::string_view attribute) {
  return attribute == "xmlns" || attribute.starts_with("xmlns:");
}

}  // namespace

XmlSelection::XmlSelection(std::span<const std::string> fields) : fields_seen_(fields.size()) {
  for (const std::string& field : fields) paths_.push_back(parse(field));
}

void XmlSelection::open(std::string_view element) {
  open_.push_back({std::string(element)});
  open_.back().text_is_selected = paths_.empty() || selects("");
}

bool XmlSelection::selects_attribute(std::string_view name) {
  return paths_.empty() ? !declares_namespace(name) : selects(name);
}

XmlSelection::Path XmlSelection::parse(std::string_view field) {
  // As in XPath, "//" in front means anywhere.
  const std::size_t slashes = field.starts_with("//") ? 2 : field.starts_with('/');
  Path path{.starts_at_root = slashes == 1};
  for (std::size_t start = slashes; start <= field.size();) {
    std::string_view step = field.substr(start, field.find('/', start) - start);
    start += step.size() + 1;
    const bool is_attribute = step.starts_with('@') && start > field.size();
    step.remove_prefix(is_attribute);
    if (!is_step(step)) {
      throw UsageError(fmt::format(
          "bad field {}: paths look like loc, revision/text, row/@Body or @href", quote(field)));
    }
    (is_attribute ? path.attribute : path.elements.emplace_back()) = step;
  }
  return path;
}

bool XmlSelection::leads_here(const Path& path) const {
  const std::size_t steps = path.elements.size();
  if (path.starts_at_root ? steps != depth() : steps > depth()) return false;
  return std::ranges::equal(path.elements, std::span(open_).last(steps), matches, {},
                            &Element::name);
}

/// An empty `attribute` stands for the text.
bool XmlSelection::selects(std::string_view attribute) {
  bool selected = false;
  for (std::size_t field = 0; field < paths_.size(); ++field) {
    const Path& path = paths_[field];
    const bool is_any =
        path.attribute == "*" && !attribute.empty() && !declares_namespace(attribute);
    if ((path.attribute == attribute || is_any) && leads_here(path)) {
      selected = fields_seen_[field] = true;
    }
  }
  return selected;
}

}  // namespace escpipe::records
