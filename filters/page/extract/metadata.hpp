// What a page says of itself.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "filters/page/parse/sink.hpp"

namespace escpipe::page {

/// Of each, the first counts. Nothing in a template or in `noscript` does.
struct Metadata {
  /// With its white space collapsed.
  std::optional<std::string> title;
  /// `lang` of `html`, or else the content of a Content-Language pragma, as it is written.
  std::optional<std::string> lang;
  // Spelled as `html-links` would.
  std::optional<std::string> base;
  std::optional<std::string> canonical;
  /// The content of the `meta` with each of the wanted names.
  std::vector<std::optional<std::string>> metas;
};

class MetadataReader final : public Sink {
 public:
  explicit MetadataReader(std::vector<std::string> meta_names);

  const Metadata& metadata() const { return metadata_; }
  /// Whether nothing later in the page can change `Metadata::lang`.
  bool knows_language() const { return has_html_lang_; }

  void want(WantedAttributes& wanted) const override;
  void open(const Node& node, Attributes attributes) override {
    if (node.in(is::empty) && node.kind == Kind::other) mention(node, attributes);
  }
  void mention(const Node& node, Attributes attributes) override;
  void title(std::string_view text) override;
  bool wants_text() const override { return false; }
  void reset() override;

 private:
  void read_meta(Attributes attributes);
  void keep_link(std::optional<std::string>& kept, Attributes attributes);

  std::vector<std::string> meta_names_;
  Metadata metadata_;
  bool has_html_lang_ = false;
  bool title_owes_space_ = false;
  std::string storage_;
};

}  // namespace escpipe::page
