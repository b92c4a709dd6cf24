// The HTML Standard's tokenizer (13.2.5), cut down to saying what each byte is a part of. States
// that differ only in the token that they build, or in their parse errors, are one state here.
// Character references are left to the caller: no byte of one after its '&' changes the state.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/core/ascii.hpp"
#include "filters/page/parse/elements.hpp"

namespace escpipe::page {

/// What an `&` means. Where two readings of a page differ, the later in this list is safe for both.
enum class ReferenceContext : std::uint8_t { text, attribute, verbatim };

constexpr bool is_space(std::uint8_t byte) {
  return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r' || byte == '\f';
}

class Tokenizer {
 public:
  /// What a byte is, or has completed.
  enum class Event : std::uint8_t {
    none,
    /// Text, unless it is one of the last `undecided` bytes and turns out to begin a tag.
    text,
    /// Text that completes a `<![CDATA[` where HTML knows of no markup, but XML would.
    cdata_in_text,
    /// It ends a tag's name, and attributes may follow.
    tag_name,
    /// The first byte of an attribute's name.
    attribute_start,
    attribute_name,
    /// A byte of an attribute's value, which its quotes are not.
    value,
    /// It ends a tag. Answer with `enter`.
    tag,
    /// `<![CDATA[`. It is read as a comment up to the next `>`, unless `enter_cdata` is called.
    cdata_opening,
  };

  enum class State : std::uint8_t {
    data,
    tag_open,
    end_tag_open,
    tag_name,
    before_attribute,
    attribute_name,
    after_attribute_name,
    before_value,
    double_quoted,
    single_quoted,
    unquoted,
    self_closing,
    declaration_open,
    declaration_dash,
    cdata_opening,
    /// A doctype too.
    bogus_comment,
    comment_start,
    comment_start_dash,
    comment,
    comment_dash,
    comment_end,
    comment_end_bang,
    cdata,
    cdata_bracket,
    cdata_end,
    /// RCDATA, raw text, script data or plaintext.
    raw,
    raw_less_than,
    raw_end_tag,
    raw_bang,
    raw_cdata_opening,
    script_start_tag,
    script_bang_dash,
    script_dash,
    script_dash_dash,
  };

  Event feed(std::uint8_t byte);

  /// In `State::data`, does what feeding the bytes of a whole tag would.
  void take(const Tag& tag) { tag_ = tag; }

  /// Goes on after a tag.
  void enter(TextMode mode) {
    mode_ = mode;
    state_ = mode == TextMode::markup ? State::data : State::raw;
    if (mode == TextMode::markup) tag_ = {};
  }
  void enter_cdata() { state_ = State::cdata; }

  State state() const { return state_; }
  const Tag& tag() const { return tag_; }

  /// Of the text before `tag`.
  TextMode mode() const { return mode_; }

  /// In what may begin or end a comment, CDATA or raw text.
  bool in_delimiter() const {
    return state_ >= State::declaration_open && state_ != State::bogus_comment &&
           state_ != State::comment && state_ != State::cdata && state_ != State::raw;
  }

  /// Whether `-->` would change how a script is read.
  bool in_escaped_script() const { return escape_ != Escape::none; }

  /// "</noframes" and "</textarea" are the longest.
  static constexpr std::size_t max_undecided = 10;

  /// How many of the last bytes are text unless the bytes after them complete some markup.
  std::size_t undecided() const {
    switch (state_) {
      case State::tag_open:
      case State::raw_less_than:
      case State::cdata_bracket: return 1;
      case State::end_tag_open:
      case State::cdata_end: return 2;
      case State::raw_end_tag: return 2 + std::size_t{matched_};
      default: return 0;
    }
  }

  /// Of the `&` that was fed last.
  ReferenceContext place() const {
    switch (state_) {
      case State::data: return ReferenceContext::text;
      case State::raw:
        return mode_ == TextMode::rcdata ? ReferenceContext::text : ReferenceContext::verbatim;
      case State::double_quoted:
      case State::single_quoted:
      case State::unquoted: return ReferenceContext::attribute;
      default: return ReferenceContext::verbatim;
    }
  }

  friend bool operator==(const Tokenizer&, const Tokenizer&) = default;

 private:
  /// In a script, `<!--` escapes, and `<script` after that hides the next `</script` (13.2.5.18).
  enum class Escape : std::uint8_t { none, once, twice };

  static constexpr bool ends_name(std::uint8_t byte) {
    return byte <= '>' && (byte == '>' || byte == '/' || is_space(byte));
  }

  Event go(State state, Event event = Event::none) {
    state_ = state;
    return event;
  }
  Event text(State state) { return go(state, Event::text); }

  Event tag_open(std::uint8_t byte);
  Event end_tag_open(std::uint8_t byte);
  Event tag_name(std::uint8_t byte);
  Event before_attribute(std::uint8_t byte);
  Event attribute_name(std::uint8_t byte);
  Event after_attribute_name(std::uint8_t byte);
  Event before_value(std::uint8_t byte);
  Event unquoted(std::uint8_t byte);
  Event self_closing(std::uint8_t byte);
  Event bogus_comment(std::uint8_t byte);
  Event raw(std::uint8_t byte);

  /// The states from `declaration_open` to `cdata_end`.
  Event feed_declaration(std::uint8_t byte);
  Event cdata_opening(std::uint8_t byte);

  /// The states from `raw_less_than` on.
  Event feed_raw(std::uint8_t byte);
  Event raw_less_than(std::uint8_t byte);
  Event raw_cdata_opening(std::uint8_t byte);
  Event raw_tag(std::uint8_t byte);

  /// The tag being read. In the raw states, the start tag that began them.
  Tag tag_;
  State state_ = State::data;
  TextMode mode_ = TextMode::markup;
  Escape escape_ = Escape::none;
  /// How much of `[CDATA[`, or of the name that ends raw text, has been read.
  std::uint8_t matched_ = 0;
};

inline Tokenizer::Event Tokenizer::feed(std::uint8_t byte) {
  switch (state_) {
    case State::data: return text(byte == '<' ? State::tag_open : State::data);
    case State::tag_open: return tag_open(byte);
    case State::end_tag_open: return end_tag_open(byte);
    case State::tag_name: return tag_name(byte);
    case State::before_attribute: return before_attribute(byte);
    case State::attribute_name: return attribute_name(byte);
    case State::after_attribute_name: return after_attribute_name(byte);
    case State::before_value: return before_value(byte);
    case State::double_quoted: return byte == '"' ? go(State::before_attribute) : Event::value;
    case State::single_quoted: return byte == '\'' ? go(State::before_attribute) : Event::value;
    case State::unquoted: return unquoted(byte);
    case State::self_closing: return self_closing(byte);
    case State::raw: return raw(byte);
    default: return state_ < State::raw ? feed_declaration(byte) : feed_raw(byte);
  }
}

inline Tokenizer::Event Tokenizer::tag_open(std::uint8_t byte) {
  if (ascii::is_letter(byte)) return tag_name(byte);
  switch (byte) {
    case '/': return text(State::end_tag_open);
    case '!': return go(State::declaration_open);
    case '?': return go(State::bogus_comment);
    case '<': return text(State::tag_open);
    default: return text(State::data);
  }
}

inline Tokenizer::Event Tokenizer::end_tag_open(std::uint8_t byte) {
  if (!ascii::is_letter(byte)) return bogus_comment(byte);
  tag_.is_end = true;
  return tag_name(byte);
}

inline Tokenizer::Event Tokenizer::tag_name(std::uint8_t byte) {
  if (ends_name(byte)) return before_attribute(byte) == Event::tag ? Event::tag : Event::tag_name;
  tag_.name.push_back(byte);
  return go(State::tag_name);
}

inline Tokenizer::Event Tokenizer::before_attribute(std::uint8_t byte) {
  if (byte == '>') return Event::tag;
  if (byte == '/') return go(State::self_closing);
  if (is_space(byte)) return go(State::before_attribute);
  return go(State::attribute_name, Event::attribute_start);
}

inline Tokenizer::Event Tokenizer::attribute_name(std::uint8_t byte) {
  return byte == '=' || ends_name(byte) ? after_attribute_name(byte) : Event::attribute_name;
}

inline Tokenizer::Event Tokenizer::after_attribute_name(std::uint8_t byte) {
  if (byte == '=') return go(State::before_value);
  return is_space(byte) ? go(State::after_attribute_name) : before_attribute(byte);
}

inline Tokenizer::Event Tokenizer::before_value(std::uint8_t byte) {
  if (byte == '"') return go(State::double_quoted);
  if (byte == '\'') return go(State::single_quoted);
  return is_space(byte) ? Event::none : unquoted(byte);
}

inline Tokenizer::Event Tokenizer::unquoted(std::uint8_t byte) {
  return byte == '>' || is_space(byte) ? before_attribute(byte) : go(State::unquoted, Event::value);
}

inline Tokenizer::Event Tokenizer::self_closing(std::uint8_t byte) {
  tag_.self_closing = byte == '>';
  return before_attribute(byte);
}

inline Tokenizer::Event Tokenizer::bogus_comment(std::uint8_t byte) {
  return go(byte == '>' ? State::data : State::bogus_comment);
}

inline Tokenizer::Event Tokenizer::raw(std::uint8_t byte) {
  if (byte == '<' && mode_ != TextMode::plaintext) return text(State::raw_less_than);
  return text(byte == '-' && escape_ != Escape::none ? State::script_dash : State::raw);
}

}  // namespace escpipe::page
