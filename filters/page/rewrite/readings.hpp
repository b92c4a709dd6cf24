// Every way in which a parser may be reading a page.
//
// Why decoding by them leaves the DOM as it was:
// 1. The tokenizer's state depends on the tree only at a start tag (is raw text next?) and at
//    `<![CDATA[`. `Context` either knows what the tree would say there or raises a doubt, and then
//    both answers are followed. So after each byte, one of the readings is the parser's own.
// 2. Two readings merge only if their tokenizers are equal and one context can stand for both, so
//    that the merged one raises every doubt that either would. That keeps 1 true.
// 3. A reference is decoded only if all readings take it for one, by the strictest of their rules.
//    What the attribute rule decodes, the text rule decodes alike. So the parser's own reading
//    would have made the same characters of it.
// 4. Those characters are not ASCII, and a reference is `&#;` and alphanumerics. In text and in
//    attribute values neither changes the tokenizer's state, or joins with the bytes before it. So
//    all readings, and the parser, go on from the decoded page as they would have from the
//    original.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "filters/page/parse/context.hpp"
#include "filters/page/parse/tokenizer.hpp"

namespace escpipe::page {

/// There is one reading until the context is in doubt: then both answers are followed, byte by
/// byte, until they agree again. The first reading always takes the likelier answer.
class Readings {
 public:
  /// Returns the likeliest reading's event.
  Tokenizer::Event feed(std::uint8_t byte) {
    if (count_ > 1 || in_cdata_) return feed_all(byte);
    const Tokenizer::Event event = likeliest().feed(byte);
    if (concerns_context(event)) handle_alone(event);
    return event;
  }

  /// While `certain`, and between tokens, does what feeding the bytes of a whole tag would.
  void take(const Tag& tag) {
    if (readings_[0].context.ignores(tag)) return;
    likeliest().take(tag);
    handle_alone(Tokenizer::Event::tag);
  }

  /// Whether `take` would do nothing with a tag that does not steer the tokenizer.
  bool in_html() const { return readings_[0].context.in_html(); }

  /// What the `&` that was fed last can be taken for, whichever reading is right.
  ReferenceContext place() const;

  /// Whether there is one reading, and it need not see the bytes that leave its state as it is.
  bool certain() const { return count_ == 1 && brackets_ == 0; }

  /// After a `<![CDATA[` in raw text, up to the next `]]>`. Meanwhile every `]` must be fed.
  bool in_cdata() const { return in_cdata_; }

  Tokenizer& likeliest() { return readings_[0].tokenizer; }

  /// From here on only the likeliest reading is followed, so every place is `verbatim`.
  void give_up();
  bool given_up() const { return given_up_; }

  void reset();

 private:
  struct Reading {
    Tokenizer tokenizer;
    Context context;

    void copy(const Reading& other);
    /// Returns whether there was a doubt.
    bool handle(Tokenizer::Event event, Doubt::Answer answer);
  };

  static bool concerns_context(Tokenizer::Event event) {
    using enum Tokenizer::Event;
    return event == tag || event == cdata_opening || event == cdata_in_text;
  }

  Tokenizer::Event feed_all(std::uint8_t byte);
  void handle_alone(Tokenizer::Event event);
  void handle(Reading& reading, Tokenizer::Event event);
  void merge();

  /// With more readings than this, it gives up.
  static constexpr std::size_t max_count = 8;

  std::size_t count_ = 1;
  bool given_up_ = false;
  bool in_cdata_ = false;
  /// How much of `]]>` has been read.
  std::uint8_t brackets_ = 0;
  /// One byte can double them.
  std::array<Reading, 2 * max_count> readings_;
};

}  // namespace escpipe::page
