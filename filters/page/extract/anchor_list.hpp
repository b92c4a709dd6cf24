#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "filters/page/parse/sink.hpp"

namespace escpipe::page {

struct Anchor {
  /// As `html-links` writes it.
  std::string_view link;
  /// On one line, or else its image's `alt`. Empty if it has neither.
  std::string_view text;
  std::optional<std::string_view> rel;
  /// Whether a `<base href>` came before it.
  bool follows_base = false;
};

/// Holds the hyperlinks of a page.
class AnchorList final : public Sink {
 public:
  static constexpr std::size_t max_text = 1024;

  /// Without `describes`, it has only their links.
  explicit AnchorList(bool describes) : describes_(describes) {}

  std::size_t size() const { return entries_.size(); }
  Anchor operator[](std::size_t index) const;
  std::size_t bytes() const { return strings_.size(); }

  void want(WantedAttributes& wanted) const override;
  void open(const Node& node, Attributes attributes) override;
  void close(const Node& node) override;
  void mention(const Node& node, Attributes attributes) override;
  void part(Gap gap) override { owes_space_ |= gap != Gap::none; }
  void text(std::string_view words) override;
  void preformatted(std::string_view text) override;
  bool wants_text() const override { return open_slot_.has_value(); }
  void reset() override;

 private:
  /// A stretch of `strings_`.
  struct Span {
    std::size_t start = 0;
    std::size_t size = 0;
  };
  struct Entry {
    Span link;
    Span text;
    std::optional<Span> rel;
    bool follows_base = false;
  };

  bool add(const Node& node, Attributes attributes);
  void end_text();
  Span keep(std::string_view text);
  std::string_view view(Span span) const { return {strings_.data() + span.start, span.size}; }

  bool describes_;
  std::vector<Entry> entries_;
  std::string strings_;
  bool has_base_ = false;

  // Of the anchor that is open.
  std::optional<std::size_t> open_slot_;
  std::size_t open_entry_ = 0;
  std::string text_;
  std::string alt_;
  bool owes_space_ = false;

  std::string storage_;
};

}  // namespace escpipe::page
