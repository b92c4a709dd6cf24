#include "filters/page/rewrite/readings.hpp"

#include <algorithm>
#include <span>

namespace escpipe::page {

ReferenceContext Readings::place() const {
  if (given_up_ || in_cdata_) return ReferenceContext::verbatim;
  ReferenceContext safest = ReferenceContext::text;
  for (const Reading& reading : std::span(readings_).first(count_)) {
    const ReferenceContext place = reading.tokenizer.place();
    if (place == ReferenceContext::text && reading.context.in_code())
      return ReferenceContext::verbatim;
    safest = std::max(safest, place);
  }
  return safest;
}

void Readings::give_up() {
  count_ = 1;
  given_up_ = true;
}

void Readings::reset() {
  readings_[0].tokenizer = {};
  readings_[0].context.reset();
  count_ = 1;
  given_up_ = in_cdata_ = false;
  brackets_ = 0;
}

Tokenizer::Event Readings::feed_all(std::uint8_t byte) {
  if (in_cdata_) {
    in_cdata_ = byte != '>' || brackets_ < 2;
    brackets_ = byte == ']' ? std::min(brackets_ + 1, 2) : 0;
  }
  Tokenizer::Event event{};
  for (std::size_t index = count_; index-- > 0;) {
    event = readings_[index].tokenizer.feed(byte);
    if (concerns_context(event)) handle(readings_[index], event);
  }
  // Readings come together, and part, only where a token ends.
  if (count_ > 1 && (byte == '>' || byte == '[')) merge();
  return event;
}

void Readings::handle_alone(Tokenizer::Event event) {
  handle(readings_[0], event);
  if (count_ > 1) merge();
}

void Readings::handle(Reading& reading, Tokenizer::Event event) {
  if (event == Tokenizer::Event::cdata_in_text) {
    // In XML no element's text is raw, so this starts a section, which may outlast the element.
    in_cdata_ = true;
    return;
  }
  Reading& other = readings_[count_];
  other.copy(reading);
  if (!reading.handle(event, Doubt::Answer::likelier) || given_up_) return;
  other.handle(event, Doubt::Answer::other);
  ++count_;
}

void Readings::merge() {
  for (std::size_t index = count_ - 1; index > 0; --index) {
    const Reading& reading = readings_[index];
    for (Reading& earlier : std::span(readings_).first(index)) {
      if (earlier.tokenizer == reading.tokenizer && earlier.context.absorb(reading.context)) {
        if (index != --count_) readings_[index].copy(readings_[count_]);
        break;
      }
    }
  }
  if (count_ > max_count) give_up();
}

void Readings::Reading::copy(const Reading& other) {
  tokenizer = other.tokenizer;
  context.copy(other.context);
}

bool Readings::Reading::handle(Tokenizer::Event event, Doubt::Answer answer) {
  Doubt doubt(answer);
  if (event == Tokenizer::Event::cdata_opening) {
    if (context.allows_cdata(doubt)) tokenizer.enter_cdata();
  } else if (tokenizer.mode() == TextMode::markup) {
    tokenizer.enter(context.on_tag(tokenizer.tag(), doubt));
  } else {
    tokenizer.enter(TextMode::markup);
  }
  return doubt.raised();
}

}  // namespace escpipe::page
