// Whether `<style>` starts raw text, and `<![CDATA[` a section, depends on the tree that the parser
// has built. This is as much of tree construction (13.2.6) as can be followed without that tree.
#pragma once

#include <array>
#include <cstdint>

#include "filters/page/parse/elements.hpp"

namespace escpipe::page {

/// A question about one token that the context cannot answer. No token raises two.
class Doubt {
 public:
  enum class Answer : std::uint8_t { likelier, other };

  explicit Doubt(Answer answer) : answer_(answer) {}

  bool ask(bool likelier) {
    raised_ = true;
    return likelier == (answer_ == Answer::likelier);
  }
  bool raised() const { return raised_; }

 private:
  Answer answer_;
  bool raised_ = false;
};

class Context {
 public:
  /// Takes a tag that is not the end of raw text, and says how to read what follows it.
  TextMode on_tag(const Tag& tag, Doubt& doubt);

  /// Whether `on_tag` would change nothing and return `TextMode::markup`, as for most tags.
  bool ignores(const Tag& tag) const { return in_html() && !tag.element().steers_tokenizer(); }

  /// Outside all svg and math.
  bool in_html() const { return depth_ == 0; }

  /// Whether `<![CDATA[` starts a section.
  bool allows_cdata(Doubt& doubt) const;

  /// Whether text here is that of an svg script or style.
  bool in_code() const { return depth_ > 0 && top().is_code; }

  /// If one context can stand for both this and `other`, becomes it.
  bool absorb(const Context& other);

  /// Assignment, at the cost of the open elements alone.
  void copy(const Context& other);

  void reset();

 private:
  enum class Kind : std::uint8_t {
    svg,
    math,
    annotation_xml,
    /// An svg or MathML element whose children are HTML.
    integration_point,
    math_integration_point,
    html,
  };

  struct Open {
    Name name;
    Kind kind = Kind::svg;
    bool is_code = false;

    friend bool operator==(const Open&, const Open&) = default;
  };

  TextMode on_start_tag(const Tag& tag, Doubt& doubt);
  TextMode on_html_start_tag(const Tag& tag, const Element& element, Doubt& doubt);
  void on_foreign_start_tag(const Tag& tag, const Element& element, Doubt& doubt);
  void on_end_tag(const Tag& tag, Doubt& doubt);
  void on_foreign_end_tag(const Tag& tag, Doubt& doubt);
  void note_html_start_tag(Role role);
  void open_html_element(const Tag& tag, const Element& element);

  const Open& top() const { return open_[depth_ - 1]; }
  bool in_foreign_content() const { return depth_ > 0 && top().kind < Kind::integration_point; }
  bool is_foreign(const Element& element) const;
  void leave_foreign_content();
  void push(const Open& element);
  void lose_track();

  /// The outermost svg or math element, and the open elements inside it.
  std::array<Open, 32> open_;
  std::uint8_t depth_ = 0;
  /// Any start tag may be HTML, foreign or ignored, from here to the end.
  bool unknown_ = false;
  /// Parsers from before 2025 ignore most start tags in a select, and later ones do not.
  bool maybe_in_select_ = false;
  /// A template that starts with `<col>` ignores all other tags.
  bool maybe_template_start_ = false;
};

}  // namespace escpipe::page
