// The part of a page that a reader sees, narrowed by `only` and `skip`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "filters/page/parse/selectors.hpp"
#include "filters/page/parse/sink.hpp"

namespace escpipe::page {

/// Follows every element, and says what a sink is to be told of it.
class Visibility {
 public:
  enum class Telling : std::uint8_t {
    nothing,
    /// It opens, or closes.
    edge,
    /// And it has lines of its own, since `only` has chosen it.
    edge_apart,
    mention,
    /// It ends a block that began out of sight.
    gap,
  };

  explicit Visibility(Selection selection);

  bool shows() const { return shows_; }
  bool in_title() const { return title_ == Title::open; }

  Telling enter(const Node& node, Attributes attributes) {
    if (!is_plain_ || node.kind == Kind::unseen) return enter_judging(node, attributes);
    marks_[node.slot] = told;
    return Telling::edge;
  }
  Telling leave(const Node& node) {
    return marks_[node.slot] == told ? Telling::edge : leave_marked(node);
  }
  /// For `html` and `body`, which never close. Whether the sink is to be told.
  bool enter_root(const Node& node, Attributes attributes);

  void want(WantedAttributes& wanted) const;
  void reset();

 private:
  enum Mark : std::uint8_t { told = 1, unseen = 2, skipped = 4, chosen = 8 };
  enum class Title : std::uint8_t { not_met, open, closed };

  Telling enter_judging(const Node& node, Attributes attributes);
  Telling leave_marked(const Node& node);
  std::uint8_t marks_for(const Node& node, Attributes attributes);
  void count(std::uint8_t marks, int change);
  bool is_selected() const { return chosen_ > 0 && skipped_ == 0; }

  Selection selection_;
  bool shows_ = true;
  /// It shows, and there are no selectors.
  bool is_plain_ = true;
  Title title_ = Title::not_met;
  // How many open elements have each mark.
  int unseen_ = 0;
  int skipped_ = 0;
  int chosen_ = 0;
  std::array<std::uint8_t, Node::max_depth> marks_{};
  std::string storage_;
};

/// Takes a walker's calls, and makes those on `Next`, a sink, that concern what is shown.
template <class Next>
class View {
 public:
  View(Selection selection, std::unique_ptr<Next> next)
      : visibility_(std::move(selection)), next_(std::move(next)) {}

  [[gnu::always_inline]] void open(const Node& node, Attributes attributes) {
    const Telling telling = visibility_.enter(node, attributes);
    if (telling == Telling::edge) [[likely]] {
      return next_->open(node, attributes);
    }
    if (telling == Telling::mention) next_->mention(node, attributes);
    if (telling != Telling::edge_apart) return;
    next_->open(node, attributes);
    next_->part(Gap::line);
  }

  [[gnu::always_inline]] void close(const Node& node) {
    const Telling telling = visibility_.leave(node);
    if (telling == Telling::edge) [[likely]] {
      return next_->close(node);
    }
    if (telling == Telling::gap) next_->part(node.gap);
    if (telling != Telling::edge_apart) return;
    next_->close(node);
    next_->part(Gap::line);
  }

  void mention(const Node& node, Attributes attributes) {
    if (visibility_.enter_root(node, attributes)) next_->mention(node, attributes);
  }

  void part(Gap gap) {
    if (visibility_.shows()) return next_->part(gap);
    if (visibility_.in_title()) next_->title(" ");
  }
  void text(std::string_view words) {
    if (visibility_.shows()) return next_->text(words);
    if (visibility_.in_title()) next_->title(words);
  }
  void preformatted(std::string_view text) {
    if (visibility_.shows()) return next_->preformatted(text);
    if (visibility_.in_title()) next_->title(text);
  }
  bool wants_text() const {
    return visibility_.shows() ? next_->wants_text() : visibility_.in_title();
  }

  void want(WantedAttributes& wanted) const {
    visibility_.want(wanted);
    next_->want(wanted);
  }
  Next& next() const { return *next_; }
  void finish() { next_->finish(); }
  bool full() const { return next_->full(); }
  std::string_view take_output() { return next_->take_output(); }
  void reset() {
    visibility_.reset();
    next_->reset();
  }

 private:
  using Telling = Visibility::Telling;

  Visibility visibility_;
  std::unique_ptr<Next> next_;
};

}  // namespace escpipe::page
