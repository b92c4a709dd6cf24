// The one walk of a page: tokens in, and elements and text out to a sink.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "filters/charset/short_text.hpp"
#include "filters/html/reference_machine.hpp"
#include "filters/page/consumer.hpp"
#include "filters/page/parse/attributes.hpp"
#include "filters/page/parse/noscript_end.hpp"
#include "filters/page/parse/open_elements.hpp"
#include "filters/page/parse/sink.hpp"
#include "filters/page/parse/tokenizer.hpp"

namespace escpipe::page {

struct WalkRules {
  /// For those in text.
  html::ReferenceRules references;
  bool reads_noscript = false;
  bool is_xml = false;
  /// See `Traits::output_type`.
  std::string_view output_type;
};

/// Tells a sink of every element and all text, whether a reader sees them or not. `Root` has the
/// calls of `Sink`, and is known by its type so that they compile into the kernel.
template <class Root>
class Walker final : public Consumer {
 public:
  /// Does what feeding the bytes from `at` would, and stops where every byte must be fed.
  using Kernel = const char* (*)(Walker&, const char* at, const char* end);

  /// `kernel` may be null.
  Walker(Root sink, const WalkRules& rules, Kernel kernel)
      : sink_(std::move(sink)),
        rules_(rules),
        kernel_(kernel),
        reference_(rules.references),
        attributes_(wanted_by(sink_)),
        elements_(rules.reads_noscript) {
    reset();
  }

  void finish() override { phase_ = Phase::ending; }
  std::string_view take_output() override;
  void reset() override;
  std::uint64_t escapes() const override { return escapes_; }
  std::string_view output_type() const override { return rules_.output_type; }

  /// For the pages after the next `reset`.
  void set_xml(bool is_xml) { rules_.is_xml = is_xml; }

  Root& sink() { return sink_; }

  /// For an owner that takes the sink's output itself: does what has waited, until that is full.
  void go_on();
  bool has_work() const { return held_.size() > 0 || phase_ == Phase::ending; }

  // The rest of the public part is for the kernel, which skips bytes that the calls below allow.

  [[gnu::noinline]] void feed(std::uint8_t byte);

  /// Does what feeding would in a comment or in raw text, where `may_skip`. It takes one byte, and
  /// those after it that may be part of the same delimiter.
  [[gnu::noinline]] const char* feed_unseen(const char* at, const char* end);

  /// Does what feeding the bytes of a whole tag would, once `attributes` has been given them.
  [[gnu::always_inline]] void take(const Tag& tag) {
    if (tag.is_end) {
      if (!elements_.ends_only_top(tag)) return close(tag);
    } else {
      const Element& element = tag.element();
      if (!elements_.only_opens(element)) return open(tag);
      sink_.open(elements_.add_top(tag.name, element), attributes_.attributes());
      if (!element.in(is::empty)) return;
    }
    sink_.close(elements_.drop_top());
  }

  bool may_skip() const {
    return !(drops_line_feed_ || after_carriage_return_ || watches_noscript_ ||
             reference_.active()) &&
           (!in_raw_text() || !sink_.wants_text());
  }
  bool keeps_space() const { return elements_.inside(is::preformatted); }

  const Tokenizer& tokenizer() const { return tokenizer_; }
  AttributeReader& attributes() { return attributes_; }

  /// For the references that the kernel decodes itself.
  const html::ReferenceRules& references() const { return rules_.references; }
  void write_decoded(ShortText characters) {
    ++escapes_;
    if (characters[0] <= ' ') return write_text(characters.view());
    characters.store(piece_.data());
    write_piece(characters.size());
  }

 private:
  using Event = Tokenizer::Event;
  enum class Phase : std::uint8_t { reading, ending, ended };

  static WantedAttributes wanted_by(const Root& sink) {
    WantedAttributes wanted;
    wanted.add("template"_name, "shadowrootmode"_name);
    sink.want(wanted);
    return wanted;
  }

  void read_padded(std::string_view page) override;
  void advance(std::string_view& page);
  void meet_the_end();
  bool in_raw_text() const { return tokenizer_.state() >= Tokenizer::State::cdata; }

  [[gnu::noinline]] void open(const Tag& tag);
  void close(const Tag& tag) {
    elements_.close(tag);
    report_changes();
  }
  void pass_over(const Tag& tag);
  void begin_content(const Tag& tag, TextMode mode);
  [[gnu::noinline]] void report_changes();
  void watch_noscript(std::uint8_t byte);

  void on_markup(std::uint8_t byte, Event event);
  void on_text(std::uint8_t byte);
  bool feed_reference(std::uint8_t byte);
  void write_literal(char byte);
  [[gnu::noinline]] void write_text(std::string_view characters);
  void write_piece(std::size_t size) {
    keeps_space() ? sink_.preformatted({piece_.data(), size}) : sink_.text({piece_.data(), size});
  }

  Root sink_;
  WalkRules rules_;
  Kernel kernel_;
  Phase phase_ = Phase::reading;
  Tokenizer tokenizer_;
  html::ReferenceMachine reference_;
  /// Text, unless it turns out to begin a tag.
  FixedString<Tokenizer::max_undecided + 1> undecided_;
  bool after_carriage_return_ = false;
  /// Right after the start tag of `pre`, `listing` or `textarea`.
  bool drops_line_feed_ = false;
  /// Right after the start tag of `noscript`, and in what may be its end tag.
  bool watches_noscript_ = false;
  NoscriptEnd noscript_end_;
  std::uint64_t escapes_ = 0;
  /// For text that is not in the input as it stands.
  std::array<char, ShortText::capacity + kernel_overrun> piece_{};

  /// What was left of a slice when the sink became full, and the part of that still to be read.
  OutputBuffer held_{max_slice};
  std::size_t held_read_ = 0;

  AttributeReader attributes_;
  OpenElements elements_;
};

template <class Root>
void Walker<Root>::reset() {
  sink_.reset();
  phase_ = Phase::reading;
  tokenizer_ = {};
  reference_.reset();
  undecided_.clear();
  after_carriage_return_ = drops_line_feed_ = watches_noscript_ = false;
  noscript_end_ = {};
  escapes_ = 0;
  held_.take();
  held_read_ = 0;
  attributes_.reset();
  elements_.reset(rules_.is_xml);
}

template <class Root>
void Walker<Root>::read_padded(std::string_view page) {
  if (held_.size() == 0) advance(page);
  held_.put(page);
}

template <class Root>
std::string_view Walker<Root>::take_output() {
  for (;; go_on()) {
    const std::string_view output = sink_.take_output();
    if (!output.empty() || !has_work()) return output;
  }
}

template <class Root>
void Walker<Root>::go_on() {
  if (held_.size() > 0) {
    std::string_view unread = held_.view().substr(held_read_);
    advance(unread);
    if (unread.empty()) held_.take();
    held_read_ = held_.size() - unread.size();
  } else if (phase_ == Phase::ending) {
    meet_the_end();
  }
}

/// Takes bytes off `page` until the sink is full.
template <class Root>
void Walker<Root>::advance(std::string_view& page) {
  const char* at = page.data();
  const char* const end = at + page.size();
  const char* noscript_limit = at;
  while (at < end && !sink_.full()) {
    if (kernel_ && may_skip()) {
      if (elements_.in_noscript() && noscript_limit <= at) {
        noscript_limit = at + NoscriptEnd::may_pass({at, end});
      }
      at = kernel_(*this, at, elements_.in_noscript() ? noscript_limit : end);
    }
    if (at < end) feed(static_cast<std::uint8_t>(*at++));
  }
  page = {at, end};
}

template <class Root>
void Walker<Root>::meet_the_end() {
  phase_ = Phase::ended;
  // The standard treats the end as it does any byte that cannot be part of a reference.
  if (reference_.active()) feed_reference(' ');
  for (const char byte : undecided_.view()) write_literal(byte);
  elements_.close_all();
  report_changes();
  sink_.finish();
}

template <class Root>
void Walker<Root>::feed(std::uint8_t byte) {
  // Line ends are normalised before tokenizing (13.2.3.5).
  if (std::exchange(after_carriage_return_, byte == '\r') && byte == '\n') return;
  if (byte == '\r') byte = '\n';
  if (elements_.in_noscript()) watch_noscript(byte);
  if (reference_.active() && feed_reference(byte)) return;

  const Event event = tokenizer_.feed(byte);
  if (event == Event::text || event == Event::cdata_in_text) return on_text(byte);
  on_markup(byte, event);
}

template <class Root>
const char* Walker<Root>::feed_unseen(const char* at, const char* end) {
  Event event;
  do event = tokenizer_.feed(static_cast<std::uint8_t>(*at++));
  while (event <= Event::cdata_in_text && at < end && tokenizer_.in_delimiter());
  if (event > Event::cdata_in_text) on_markup(static_cast<std::uint8_t>(at[-1]), event);
  return at;
}

template <class Root>
void Walker<Root>::on_markup(std::uint8_t byte, Event event) {
  undecided_.clear();
  drops_line_feed_ = false;
  attributes_.follow(byte, event, tokenizer_);
  if (event == Event::cdata_opening && elements_.allows_cdata()) tokenizer_.enter_cdata();
  if (event != Event::tag) return;
  const Tag tag = tokenizer_.tag();
  tokenizer_.enter(TextMode::markup);
  take(tag);
}

template <class Root>
void Walker<Root>::watch_noscript(std::uint8_t byte) {
  const bool ends = noscript_end_.feed(byte);
  watches_noscript_ = noscript_end_.begun();
  if (!ends) return;
  elements_.close_noscript();
  report_changes();
  attributes_.reset();
  tokenizer_ = {};
  for (const char each : NoscriptEnd::spelling) tokenizer_.feed(each);
}

template <class Root>
void Walker<Root>::open(const Tag& tag) {
  const Attributes attributes = attributes_.attributes();
  const bool is_shadow_root =
      tag.name.key() == "template"_name.key() && attributes.find("shadowrootmode"_name);
  const OpenElements::Opening opening = elements_.open(tag, is_shadow_root);
  if (elements_.has_changes()) report_changes();
  if (!opening.counts) return pass_over(tag);

  const Node& node = elements_.top();
  sink_.open(node, attributes);
  if (opening.is_empty) return sink_.close(elements_.drop_top());
  if (opening.mode != TextMode::markup || node.in(is::preformatted | is::noscript)) {
    begin_content(tag, opening.mode);
  }
}

/// `html` and `body` are open from the start, so their tags only bring attributes.
template <class Root>
void Walker<Root>::pass_over(const Tag& tag) {
  if (tag.name != "html"_name && tag.name != "body"_name) return;
  if (elements_.inside(is::fragment | is::noscript)) return;
  sink_.mention({.key = tag.name.key(), .nesting = Nesting::implied}, attributes_.attributes());
}

template <class Root>
void Walker<Root>::begin_content(const Tag& tag, TextMode mode) {
  drops_line_feed_ =
      tag.name == "pre"_name || tag.name == "listing"_name || tag.name == "textarea"_name;
  watches_noscript_ = elements_.in_noscript();
  if (mode == TextMode::markup) return;
  tokenizer_.take(tag);
  // XML has no raw text, and a title is where that shows: it may hold CDATA.
  const bool is_markup = elements_.is_xml() && tag.name == "title"_name;
  tokenizer_.enter(is_markup ? TextMode::markup : mode);
}

template <class Root>
void Walker<Root>::report_changes() {
  for (const auto& [node, what] : elements_.take_changes()) {
    switch (what) {
      case OpenElements::Change::opened: sink_.open(node, {}); break;
      case OpenElements::Change::closed: sink_.close(node); break;
      case OpenElements::Change::lost_end: sink_.part(node.gap); break;
    }
  }
}

template <class Root>
void Walker<Root>::on_text(std::uint8_t byte) {
  if (!sink_.wants_text()) {
    drops_line_feed_ = false;
    return;
  }
  const bool begins_reference = byte == '&' && tokenizer_.place() == ReferenceContext::text;
  if (!begins_reference) undecided_.push(byte);
  const std::size_t decided = undecided_.size() - tokenizer_.undecided();
  for (const char each : undecided_.view().substr(0, decided)) write_literal(each);
  undecided_.remove_prefix(decided);
  if (begins_reference) reference_.begin(0);
}

template <class Root>
bool Walker<Root>::feed_reference(std::uint8_t byte) {
  std::array<char, html::ReferenceMachine::max_burst> buffer;
  Error never;
  Emitter out(buffer.data(), never);
  const bool belongs = reference_.feed(byte, out);
  escapes_ += out.escapes();
  write_text({buffer.data(), out.end()});
  return belongs;
}

/// The body drops NUL, and everything else replaces it.
template <class Root>
void Walker<Root>::write_literal(char byte) {
  if (byte != 0) return write_text({&byte, 1});
  if (in_raw_text() || elements_.in_foreign_content()) write_text("\uFFFD");
  drops_line_feed_ = false;
}

template <class Root>
void Walker<Root>::write_text(std::string_view characters) {
  for (const char byte : characters) {
    if (std::exchange(drops_line_feed_, false) && byte == '\n') continue;
    if (is_space(byte) && !keeps_space()) {
      sink_.part(Gap::space);
    } else {
      piece_[0] = byte;
      write_piece(1);
    }
  }
}

}  // namespace escpipe::page
