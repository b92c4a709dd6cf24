#include "filters/page/parse/tokenizer.hpp"

#include <string_view>
#include <utility>

namespace escpipe::page {
namespace {

constexpr std::string_view cdata_keyword = "[CDATA[";

}  // namespace

Tokenizer::Event Tokenizer::feed_declaration(std::uint8_t byte) {
  switch (state_) {
    case State::declaration_open:
      return byte == '-' ? go(State::declaration_dash) : cdata_opening(byte);
    case State::declaration_dash:
      return byte == '-' ? go(State::comment_start) : bogus_comment(byte);
    case State::cdata_opening: return cdata_opening(byte);

    // `<!-->` and `<!--->` are whole comments.
    case State::comment_start:
      if (byte == '>') return go(State::data);
      return go(byte == '-' ? State::comment_start_dash : State::comment);
    case State::comment_start_dash:
      if (byte == '>') return go(State::data);
      return go(byte == '-' ? State::comment_end : State::comment);
    case State::comment: return go(byte == '-' ? State::comment_dash : State::comment);
    case State::comment_dash: return go(byte == '-' ? State::comment_end : State::comment);
    case State::comment_end:
      if (byte == '>') return go(State::data);
      if (byte == '!') return go(State::comment_end_bang);
      return go(byte == '-' ? State::comment_end : State::comment);
    case State::comment_end_bang:
      if (byte == '>') return go(State::data);
      return go(byte == '-' ? State::comment_dash : State::comment);

    case State::cdata: return text(byte == ']' ? State::cdata_bracket : State::cdata);
    case State::cdata_bracket: return text(byte == ']' ? State::cdata_end : State::cdata);
    case State::cdata_end:
      if (byte == '>') return go(State::data);
      return text(byte == ']' ? State::cdata_end : State::cdata);

    default: return bogus_comment(byte);
  }
}

Tokenizer::Event Tokenizer::cdata_opening(std::uint8_t byte) {
  const bool matches = static_cast<char>(byte) == cdata_keyword[matched_];
  if (matches && ++matched_ < cdata_keyword.size()) return go(State::cdata_opening);
  matched_ = 0;
  bogus_comment(byte);
  return matches ? Event::cdata_opening : Event::none;
}

Tokenizer::Event Tokenizer::feed_raw(std::uint8_t byte) {
  switch (state_) {
    case State::raw_less_than: return raw_less_than(byte);
    case State::raw_bang:
      if (byte == '-' && mode_ == TextMode::script && escape_ == Escape::none) {
        return text(State::script_bang_dash);
      }
      return raw_cdata_opening(byte);
    case State::raw_cdata_opening: return raw_cdata_opening(byte);
    case State::script_bang_dash:
      if (byte != '-') return raw(byte);
      escape_ = Escape::once;
      return text(State::script_dash_dash);
    case State::script_dash: return byte == '-' ? text(State::script_dash_dash) : raw(byte);
    case State::script_dash_dash:
      if (byte == '>') escape_ = Escape::none;
      return byte == '-' ? Event::text : raw(byte);
    default: return raw_tag(byte);
  }
}

Tokenizer::Event Tokenizer::raw_less_than(std::uint8_t byte) {
  if (byte == '/') return text(State::raw_end_tag);
  if (byte == '!') return text(State::raw_bang);
  if (escape_ != Escape::once) return raw(byte);
  state_ = State::script_start_tag;
  return raw_tag(byte);
}

Tokenizer::Event Tokenizer::raw_cdata_opening(std::uint8_t byte) {
  const bool matches = static_cast<char>(byte) == cdata_keyword[matched_];
  if (matches && ++matched_ < cdata_keyword.size()) return text(State::raw_cdata_opening);
  matched_ = 0;
  return matches ? go(State::raw, Event::cdata_in_text) : raw(byte);
}

Tokenizer::Event Tokenizer::raw_tag(std::uint8_t byte) {
  const Name& name = tag_.name;
  if (matched_ < name.size() && ascii::to_lower(static_cast<char>(byte)) == name[matched_]) {
    ++matched_;
    return Event::text;
  }
  if (std::exchange(matched_, 0) < name.size() || !ends_name(byte)) return raw(byte);

  if (state_ == State::script_start_tag || escape_ == Escape::twice) {
    escape_ = escape_ == Escape::once ? Escape::twice : Escape::once;
    return text(State::raw);
  }
  escape_ = Escape::none;
  tag_.is_end = true;
  return before_attribute(byte);
}

}  // namespace escpipe::page
