// What a page says of its own charset, in its XML declaration and its meta elements.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "filters/charset/charset.hpp"
#include "filters/charset/short_text.hpp"
#include "filters/page/parse/attributes.hpp"
#include "filters/page/parse/tokenizer.hpp"

namespace escpipe::page {

/// Finds a label in a value that comes a byte at a time. What is not shaped like one is none, so a
/// value whose closing quote is missing is never taken for a label with all the text after it.
class LabelFinder {
 public:
  static constexpr std::size_t max_size = 40;

  /// The label follows `keyword=`. Without a keyword, it is the whole value.
  constexpr explicit LabelFinder(std::string_view keyword = {})
      : keyword_(keyword), state_(keyword.empty() ? State::before_label : State::keyword) {}

  void feed(std::uint8_t byte, std::uint64_t offset, bool in_quotes);
  void end_value();
  void reset() { *this = LabelFinder(keyword_); }

  /// Whether the label has begun and is not ruled out.
  bool begun() const { return state_ >= State::label && state_ != State::none; }
  bool found() const { return state_ == State::found; }
  std::string_view label() const { return label_.view(); }
  std::uint64_t offset() const { return offset_; }

 private:
  enum class State : std::uint8_t {
    keyword,
    before_equals,
    before_label,
    label,
    after_label,
    found,
    none,
  };

  State in_keyword(std::uint8_t byte);
  State in_label(std::uint8_t byte, bool in_quotes);

  std::string_view keyword_;
  State state_;
  std::size_t matched_ = 0;
  std::uint64_t offset_ = 0;
  FixedString<max_size> label_;
};

/// What `charset`, which may be null, means where a document names it. A label that could be read
/// as ASCII is not in UTF-16.
const charset::Charset* meaning_in_a_page(const charset::Charset* charset);

/// The known charsets that a page has declared so far.
class Declared {
 public:
  const charset::Charset* xml = nullptr;
  bool has_unknown_label = false;

  /// The first few different ones, in order.
  std::span<const charset::Charset* const> metas() const { return {metas_.data(), size_}; }
  void add_meta(const charset::Charset& charset);

 private:
  std::array<const charset::Charset*, 4> metas_{};
  std::size_t size_ = 0;
};

/// Follows a tokenizer, and says which bytes are labels that would be false of the page in UTF-8.
class DeclarationReader {
 public:
  /// A label is judged at the end of its tag, or this many bytes after its start.
  static constexpr std::size_t max_undecided = 4096;

  struct Label {
    std::uint64_t offset;
    std::size_t size;
  };

  DeclarationReader();

  void reset();

  /// Takes a byte that `tokenizer` has just been fed.
  void feed(std::uint8_t byte, std::uint64_t offset, Tokenizer::Event event,
            const Tokenizer& tokenizer) {
    if (active()) {
      follow(byte, offset, event, tokenizer);
    } else {
      look_for_meta(event, tokenizer);
    }
  }

  /// Whether it must see every byte. If not, it needs only the `tag_name` events.
  bool active() const { return state_ != State::idle; }

  /// Whether a label has begun, and it is not yet known if that declares anything.
  bool undecided() const { return charset_.begun() || content_.begun() || encoding_.begun(); }

  /// Those to replace that were decided since the last call. Valid until the next `feed`.
  std::span<const Label> take_stale_labels() {
    return {stale_.data(), std::exchange(stale_size_, 0)};
  }

  const Declared& declared() const { return declared_; }

  static bool starts_meta(const Tag& tag) { return tag.name == "meta"_name && !tag.is_end; }

  void look_for_meta(Tokenizer::Event event, const Tokenizer& tokenizer) {
    if (event == Tokenizer::Event::tag_name && starts_meta(tokenizer.tag())) begin_meta(tokenizer);
  }

 private:
  enum class State : std::uint8_t { prolog, xml_declaration, meta, idle };

  void follow(std::uint8_t byte, std::uint64_t offset, Tokenizer::Event event,
              const Tokenizer& tokenizer);
  void in_prolog(std::uint8_t byte);
  void in_xml_declaration(std::uint8_t byte, std::uint64_t offset);
  void begin_meta(const Tokenizer& tokenizer);
  void in_value(std::uint8_t byte, std::uint64_t offset, bool in_quotes);
  void end_value();
  void judge_meta();
  const charset::Charset* accept(const LabelFinder& finder);

  State state_ = State::prolog;
  /// How much of `<?xml` has been read.
  std::size_t matched_ = 0;
  LabelFinder encoding_{"encoding"};

  // Of the meta tag being read.
  AttributeReader attributes_;
  /// Inside a value: the key of its attribute, or 0 if the rest of it does not matter.
  std::optional<std::uint64_t> owner_;
  LabelFinder charset_;
  LabelFinder content_{"charset"};
  Name pragma_;
  std::size_t undecided_bytes_ = 0;

  std::array<Label, 2> stale_{};
  std::size_t stale_size_ = 0;
  Declared declared_;
};

}  // namespace escpipe::page
