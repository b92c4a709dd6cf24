// Which texts and attributes of a document the fields select.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace escpipe::records {

/// The elements that are open at some point of a document, and what is selected there.
class XmlSelection {
 public:
  /// With no field, all is selected but namespace declarations. Throws `UsageError`.
  explicit XmlSelection(std::span<const std::string> fields);

  void open(std::string_view element);
  void close() { open_.pop_back(); }

  std::size_t depth() const { return open_.size(); }
  /// 0 is the root.
  std::string_view name_at(std::size_t level) const { return open_[level].name; }
  std::string_view innermost() const { return open_.back().name; }

  /// Both are of the innermost element.
  bool selects_text() const { return !open_.empty() && open_.back().text_is_selected; }
  bool selects_attribute(std::string_view name);

  /// For each field, whether the document has had it.
  const std::vector<bool>& fields_seen() const { return fields_seen_; }

 private:
  /// `revision/text`, `/posts/*/@Body` or `@href`.
  struct Path {
    bool starts_at_root = false;
    std::vector<std::string> elements;
    /// Empty for the element's text.
    std::string attribute;
  };
  struct Element {
    std::string name;
    bool text_is_selected = false;
  };

  static Path parse(std::string_view field);
  bool leads_here(const Path& path) const;
  bool selects(std::string_view attribute);

  std::vector<Path> paths_;
  std::vector<Element> open_;
  std::vector<bool> fields_seen_;
};

}  // namespace escpipe::records
