#include "filters/page/rewrite/declarations.hpp"

#include <algorithm>

#include "engine/core/ascii.hpp"

namespace escpipe::page {
namespace {

using charset::Charset;

constexpr ByteSet label_bytes = ascii::alphanumerics | ByteSet("-_.:");
constexpr ByteSet quotes("\"'");

WantedAttributes declaring_attributes() {
  WantedAttributes wanted;
  for (const Name& name : {"charset"_name, "content"_name, "http-equiv"_name}) {
    wanted.add("meta"_name, name);
  }
  return wanted;
}

}  // namespace

// https://html.spec.whatwg.org/#prescan-a-byte-stream-to-determine-its-encoding
const Charset* meaning_in_a_page(const Charset* charset) {
  if (!charset) return nullptr;
  if (charset->kind == Charset::Kind::user_defined) return charset::find_charset("windows-1252");
  return charset->is_utf16() ? &charset::utf8() : charset;
}

// https://html.spec.whatwg.org/#algorithm-for-extracting-a-character-encoding-from-a-meta-element
void LabelFinder::feed(std::uint8_t byte, std::uint64_t offset, bool in_quotes) {
  switch (state_) {
    case State::keyword: state_ = in_keyword(byte); break;
    case State::before_equals:
      if (!is_space(byte)) state_ = byte == '=' ? State::before_label : in_keyword(byte);
      break;
    case State::before_label:
      if (is_space(byte) || (!keyword_.empty() && quotes.contains(byte))) break;
      offset_ = offset;
      state_ = label_bytes.contains(byte) ? in_label(byte, in_quotes) : State::none;
      break;
    case State::label: state_ = in_label(byte, in_quotes); break;
    case State::after_label:
      if (!is_space(byte)) state_ = State::none;
      break;
    default: break;
  }
}

void LabelFinder::end_value() { state_ = begun() ? State::found : State::none; }

LabelFinder::State LabelFinder::in_keyword(std::uint8_t byte) {
  const char lower = ascii::to_lower(static_cast<char>(byte));
  if (lower != keyword_[matched_]) matched_ = 0;
  if (lower == keyword_[matched_]) ++matched_;
  if (matched_ < keyword_.size()) return State::keyword;
  matched_ = 0;
  return State::before_equals;
}

LabelFinder::State LabelFinder::in_label(std::uint8_t byte, bool in_quotes) {
  if (label_bytes.contains(byte) && !label_.full()) {
    label_.push(byte);
    return State::label;
  }
  // The slash of `<meta charset=utf-8/>` is part of the value, but is not meant to be.
  if (byte == '/' && !in_quotes) return State::found;
  if (keyword_.empty()) return is_space(byte) ? State::after_label : State::none;
  const bool ends = is_space(byte) || quotes.contains(byte) || byte == ';' || byte == ',';
  return ends ? State::found : State::none;
}

void Declared::add_meta(const Charset& charset) {
  if (size_ < metas_.size() && std::ranges::count(metas(), &charset) == 0)
    metas_[size_++] = &charset;
}

DeclarationReader::DeclarationReader() : attributes_(declaring_attributes()) {}

void DeclarationReader::reset() {
  state_ = State::prolog;
  matched_ = undecided_bytes_ = stale_size_ = 0;
  encoding_.reset();
  charset_.reset();
  content_.reset();
  declared_ = {};
}

void DeclarationReader::follow(std::uint8_t byte, std::uint64_t offset, Tokenizer::Event event,
                               const Tokenizer& tokenizer) {
  using Event = Tokenizer::Event;
  if (state_ == State::prolog) return in_prolog(byte);
  if (state_ == State::xml_declaration) return in_xml_declaration(byte, offset);

  if (event == Event::value) {
    in_value(byte, offset, tokenizer.state() != Tokenizer::State::unquoted);
  } else {
    end_value();
    attributes_.follow(byte, event, tokenizer);
  }
  if (event == Event::tag) state_ = State::idle;
  undecided_bytes_ = undecided() ? undecided_bytes_ + 1 : 0;
  if (event == Event::tag || undecided_bytes_ == max_undecided) judge_meta();
}

/// XML allows only a byte order mark before its declaration, but many feeds have blank lines.
void DeclarationReader::in_prolog(std::uint8_t byte) {
  constexpr std::string_view opening = "<?xml";
  constexpr ByteSet byte_order_mark("\xEF\xBB\xBF");
  if (matched_ == opening.size()) {
    state_ = is_space(byte) ? State::xml_declaration : State::idle;
  } else if (static_cast<char>(byte) == opening[matched_]) {
    ++matched_;
  } else if (matched_ > 0 || !(is_space(byte) || byte_order_mark.contains(byte))) {
    state_ = State::idle;
  }
}

void DeclarationReader::in_xml_declaration(std::uint8_t byte, std::uint64_t offset) {
  encoding_.feed(byte, offset, true);
  if (!encoding_.found() && byte != '>') return;
  declared_.xml = accept(encoding_);
  encoding_.reset();
  state_ = State::idle;
}

void DeclarationReader::begin_meta(const Tokenizer& tokenizer) {
  state_ = State::meta;
  pragma_ = {};
  owner_.reset();
  attributes_.follow(' ', Tokenizer::Event::tag_name, tokenizer);
}

/// A value is read as it comes, since a label must be held back from its first byte.
void DeclarationReader::in_value(std::uint8_t byte, std::uint64_t offset, bool in_quotes) {
  if (!owner_) owner_ = attributes_.owner_of_value();
  if (owner_ == "charset"_name.key()) charset_.feed(byte, offset, in_quotes);
  if (owner_ == "content"_name.key()) content_.feed(byte, offset, in_quotes);
  if (owner_ == "http-equiv"_name.key() && !is_space(byte)) pragma_.push_back(byte);
}

void DeclarationReader::end_value() {
  if (owner_ == "charset"_name.key()) charset_.end_value();
  if (owner_ == "content"_name.key()) content_.end_value();
  owner_.reset();
}

void DeclarationReader::judge_meta() {
  const Charset* const named = accept(charset_);
  const Charset* const in_content = pragma_ == "content-type"_name ? accept(content_) : nullptr;
  if (named || in_content) declared_.add_meta(named ? *named : *in_content);
  charset_.reset();
  content_.reset();
  if (owner_) owner_ = 0;
  undecided_bytes_ = 0;
}

/// Takes what was found as a declaration. Null if it is no known label.
const Charset* DeclarationReader::accept(const LabelFinder& finder) {
  if (!finder.found()) return nullptr;
  const Charset* const named = charset::find_charset(finder.label());
  if (named != &charset::utf8()) stale_[stale_size_++] = {finder.offset(), finder.label().size()};
  if (!named) declared_.has_unknown_label = true;
  return meaning_in_a_page(named);
}

}  // namespace escpipe::page
