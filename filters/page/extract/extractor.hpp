#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "filters/charset/short_text.hpp"
#include "filters/html/reference_machine.hpp"
#include "filters/page/consumer.hpp"
#include "filters/page/extract/link_writer.hpp"
#include "filters/page/extract/text_writer.hpp"
#include "filters/page/parse/open_elements.hpp"
#include "filters/page/parse/tokenizer.hpp"

namespace escpipe::page {

/// Takes any of a page's text, title and links out of it, in one pass.
class Extractor final : public Consumer {
 public:
  struct Settings {
    bool text = false;
    bool title = false;
    bool base = false;
    std::vector<LinkAttribute> links;
    Selection selection;
    LineRules lines;
    bool keep_noncharacters = false;
    bool is_xml = false;
  };

  explicit Extractor(const Settings& settings);

  void finish() override;
  /// The text if that is wanted, and else the links.
  std::string_view take_output() override;
  void reset() override;
  std::uint64_t escapes() const override { return escapes_; }

  /// For the pages after the next `reset`.
  void set_xml(bool is_xml) { is_xml_ = is_xml; }

  // Each is empty unless it is wanted.
  std::optional<TextWriter> text;
  std::optional<TextWriter> title;
  std::optional<LinkWriter> links;
  bool has_title() const { return title_state_ != TitleState::not_met; }

  // The rest of the public part is for the kernel, which skips bytes that the calls below allow.

  void feed(std::uint8_t byte);

  /// Does what feeding the bytes of a whole tag would, unless `links` wants them.
  void take(const Tag& tag) {
    if (tag.is_end) {
      elements_.close(tag);
    } else {
      open(tag);
    }
    if (text) text->part(elements_.take_gap());
  }

  bool may_skip() const {
    return !(drops_line_feed_ || after_carriage_return_ || reference_.active()) &&
           (!in_raw_text() || !wants_text());
  }
  bool shows_text() const { return text && elements_.shows_text(); }
  bool keeps_space() const { return elements_.inside(is::preformatted); }

  const Tokenizer& tokenizer() const { return tokenizer_; }

  /// For the references that the kernel decodes itself, which are all in text.
  const html::ReferenceRules& text_rules() const { return text_rules_; }
  void write_decoded(ShortText characters) {
    ++escapes_;
    write_text(characters.view());
  }

 private:
  enum class TitleState : std::uint8_t { not_met, open, closed };

  /// Does what feeding the bytes from `at` would, and stops where every byte must be fed.
  using Kernel = const char* (*)(Extractor&, const char* at, const char* end);
  static Kernel choose_kernel();

  void read_padded(std::string_view page) override;
  bool in_raw_text() const { return tokenizer_.state() >= Tokenizer::State::cdata; }
  bool wants_text() const { return shows_text() || title_state_ == TitleState::open; }

  void open(const Tag& tag);
  void end_tag();
  void on_text(std::uint8_t byte);
  void on_value(std::uint8_t byte);
  void begin_reference(ReferenceContext place);
  bool feed_reference(std::uint8_t byte);
  void write_literal(char byte);
  void write_text(std::string_view characters);

  Kernel kernel_ = choose_kernel();
  Tokenizer tokenizer_;
  html::ReferenceRules text_rules_;
  html::ReferenceMachine reference_;
  /// Text, unless it turns out to begin a tag.
  FixedString<Tokenizer::max_undecided + 1> undecided_;
  bool after_carriage_return_ = false;
  /// Right after the start tag of `pre`, `listing` or `textarea`.
  bool drops_line_feed_ = false;
  TitleState title_state_ = TitleState::not_met;
  bool is_xml_;
  std::uint64_t escapes_ = 0;
  OpenElements elements_;
};

}  // namespace escpipe::page
