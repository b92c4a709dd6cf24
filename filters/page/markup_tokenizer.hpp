// The HTML Standard's tokenizer (13.2.5), cut down to where tokens begin and end. States that
// differ only in the token that they build, or in their parse errors, are one state here.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/core/ascii.hpp"
#include "filters/page/markup_tag.hpp"

namespace escpipe::html {

/// What an `&` means. Where two readings of a page differ, the later in this list is safe for both.
enum class Place : std::uint8_t { text, attribute, verbatim };

class Tokenizer {
 public:
  /// What a byte has completed.
  enum class Event : std::uint8_t {
    none,
    /// Answer with `enter`.
    tag,
    /// `<![CDATA[`. It is read as a comment up to the next `>`, unless `enter_cdata` is called.
    cdata_opening,
  };

  Event feed(std::uint8_t byte);

  /// Feeds the bytes from `at` up to and including the first that has an event or is an `&`, but
  /// none from `end` on, and may pass an `&` that is `verbatim`. `find(at, end, bytes...)` gives
  /// the first of those bytes, or else `end`.
  template <class Find>
  Event skim(const char*& at, const char* end, const Find& find);

  const Tag& tag() const { return tag_; }

  /// Of the text before `tag`.
  Content content() const { return content_; }

  /// Goes on after a tag.
  void enter(Content content) {
    content_ = content;
    state_ = content == Content::markup ? State::data : State::raw;
    if (content == Content::markup) tag_ = {};
  }
  void enter_cdata() { state_ = State::cdata; }

  /// Of the `&` that was fed last.
  Place place() const {
    switch (state_) {
      case State::data: return Place::text;
      case State::raw: return content_ == Content::rcdata ? Place::text : Place::verbatim;
      case State::double_quoted:
      case State::single_quoted:
      case State::unquoted: return Place::attribute;
      default: return Place::verbatim;
    }
  }

  friend bool operator==(const Tokenizer&, const Tokenizer&) = default;

 private:
  enum class State : std::uint8_t {
    data,
    tag_open,
    end_tag_open,
    tag_name,
    before_attribute,
    attribute_name,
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
    script_start_tag,
    script_bang,
    script_bang_dash,
    script_dash,
    script_dash_dash,
  };

  /// In a script, `<!--` escapes, and `<script` after that hides the next `</script` (13.2.5.18).
  enum class Escape : std::uint8_t { none, once, twice };

  static constexpr bool is_space(std::uint8_t byte) {
    return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r' || byte == '\f';
  }
  static constexpr bool ends_name(std::uint8_t byte) {
    return byte <= '>' && (byte == '>' || byte == '/' || is_space(byte));
  }

  Event go(State state) {
    state_ = state;
    return Event::none;
  }

  Event tag_open(std::uint8_t byte);
  Event end_tag_open(std::uint8_t byte);
  Event tag_name(std::uint8_t byte);
  Event before_attribute(std::uint8_t byte);
  Event attribute_name(std::uint8_t byte);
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
  Event raw_tag(std::uint8_t byte);

  template <class Find>
  const char* skip(const char* at, const char* end, const Find& find);

  /// The tag being read. In the raw states, the start tag that began them.
  Tag tag_;
  State state_ = State::data;
  Content content_ = Content::markup;
  Escape escape_ = Escape::none;
  /// How much of `[CDATA[`, or of the name that ends raw text, has been read.
  std::uint8_t matched_ = 0;
};

inline Tokenizer::Event Tokenizer::feed(std::uint8_t byte) {
  switch (state_) {
    case State::data: return go(byte == '<' ? State::tag_open : State::data);
    case State::tag_open: return tag_open(byte);
    case State::end_tag_open: return end_tag_open(byte);
    case State::tag_name: return tag_name(byte);
    case State::before_attribute: return before_attribute(byte);
    case State::attribute_name: return attribute_name(byte);
    case State::before_value: return before_value(byte);
    case State::double_quoted: return go(byte == '"' ? State::before_attribute : state_);
    case State::single_quoted: return go(byte == '\'' ? State::before_attribute : state_);
    case State::unquoted: return unquoted(byte);
    case State::self_closing: return self_closing(byte);
    case State::raw: return raw(byte);
    default: return state_ < State::raw ? feed_declaration(byte) : feed_raw(byte);
  }
}

inline Tokenizer::Event Tokenizer::tag_open(std::uint8_t byte) {
  if (ascii::is_letter(byte)) return tag_name(byte);
  switch (byte) {
    case '/': return go(State::end_tag_open);
    case '!': return go(State::declaration_open);
    case '?': return go(State::bogus_comment);
    case '<': return go(State::tag_open);
    default: return go(State::data);
  }
}

inline Tokenizer::Event Tokenizer::end_tag_open(std::uint8_t byte) {
  if (!ascii::is_letter(byte)) return bogus_comment(byte);
  tag_.is_end = true;
  return tag_name(byte);
}

inline Tokenizer::Event Tokenizer::tag_name(std::uint8_t byte) {
  if (ends_name(byte)) return before_attribute(byte);
  tag_.name.push_back(byte);
  return go(State::tag_name);
}

inline Tokenizer::Event Tokenizer::before_attribute(std::uint8_t byte) {
  if (byte == '>') return Event::tag;
  if (byte == '/') return go(State::self_closing);
  return go(is_space(byte) ? State::before_attribute : State::attribute_name);
}

inline Tokenizer::Event Tokenizer::attribute_name(std::uint8_t byte) {
  if (byte == '=') return go(State::before_value);
  return byte == '>' || byte == '/' ? before_attribute(byte) : Event::none;
}

inline Tokenizer::Event Tokenizer::before_value(std::uint8_t byte) {
  if (byte == '"') return go(State::double_quoted);
  if (byte == '\'') return go(State::single_quoted);
  return is_space(byte) ? Event::none : unquoted(byte);
}

inline Tokenizer::Event Tokenizer::unquoted(std::uint8_t byte) {
  return byte == '>' || is_space(byte) ? before_attribute(byte) : go(State::unquoted);
}

inline Tokenizer::Event Tokenizer::self_closing(std::uint8_t byte) {
  tag_.self_closing = byte == '>';
  return before_attribute(byte);
}

inline Tokenizer::Event Tokenizer::bogus_comment(std::uint8_t byte) {
  return go(byte == '>' ? State::data : State::bogus_comment);
}

inline Tokenizer::Event Tokenizer::raw(std::uint8_t byte) {
  if (byte == '<' && content_ != Content::plaintext) return go(State::raw_less_than);
  return go(byte == '-' && escape_ != Escape::none ? State::script_dash : State::raw);
}

/// Passes the bytes that would leave the state as it is.
template <class Find>
const char* Tokenizer::skip(const char* at, const char* end, const Find& find) {
  switch (state_) {
    case State::data: return find(at, end, '<', '&');
    case State::attribute_name: return find(at, end, '=', '>', '/');
    case State::double_quoted: return find(at, end, '"', '&');
    case State::single_quoted: return find(at, end, '\'', '&');
    case State::bogus_comment: return find(at, end, '>');
    case State::comment: return find(at, end, '-');
    case State::cdata: return find(at, end, ']');
    case State::raw:
      if (content_ == Content::rcdata) return find(at, end, '<', '&');
      return escape_ == Escape::none ? find(at, end, '<') : find(at, end, '<', '-');
    default: return at;
  }
}

template <class Find>
Tokenizer::Event Tokenizer::skim(const char*& at, const char* end, const Find& find) {
  while ((at = skip(at, end, find)) != end) {
    const char byte = *at++;
    const Event event = feed(static_cast<std::uint8_t>(byte));
    if (event != Event::none || byte == '&') return event;
  }
  return Event::none;
}

}  // namespace escpipe::html
