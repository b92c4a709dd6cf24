#include "filters/page/markup_readings.hpp"

#include <algorithm>
#include <span>

namespace escpipe::html {

void Readings::feed(std::uint8_t byte) {
  for (Reading& reading : std::span(readings_).first(count_)) {
    const Tokenizer::Event event = reading.tokenizer.feed(byte);
    if (event != Tokenizer::Event::none) handle(reading, event);
  }
  // Readings come together, and part, only where a token ends.
  if (count_ > 1 && (byte == '>' || byte == '[')) merge();
}

Place Readings::place() const {
  Place safest = Place::text;
  for (const Reading& reading : std::span(readings_).first(count_)) {
    const Place place = reading.tokenizer.place();
    if (place == Place::text && reading.context.in_code()) return Place::verbatim;
    safest = std::max(safest, place);
  }
  return safest;
}

void Readings::handle(Tokenizer::Event event) {
  handle(readings_[0], event);
  if (count_ > 1) merge();
}

void Readings::reset() {
  readings_[0].tokenizer = {};
  readings_[0].context.reset();
  count_ = 1;
}

void Readings::Reading::handle(Tokenizer::Event event, Doubt& doubt) {
  if (event == Tokenizer::Event::cdata_opening) {
    if (context.allows_cdata(doubt)) tokenizer.enter_cdata();
  } else if (tokenizer.content() == Content::markup) {
    tokenizer.enter(context.on_tag(tokenizer.tag(), doubt));
  } else {
    tokenizer.enter(Content::markup);
  }
}

void Readings::handle(Reading& reading, Tokenizer::Event event) {
  if (event == Tokenizer::Event::tag && reading.context.ignores(reading.tokenizer.tag())) {
    return reading.tokenizer.enter(Content::markup);
  }
  Reading& other = readings_[count_] = reading;
  Doubt no(false);
  reading.handle(event, no);
  if (!no.raised()) return;
  Doubt yes(true);
  other.handle(event, yes);
  ++count_;
}

void Readings::merge() {
  for (std::size_t index = count_ - 1; index > 0; --index) {
    const Reading& reading = readings_[index];
    for (Reading& earlier : std::span(readings_).first(index)) {
      if (earlier.tokenizer == reading.tokenizer && earlier.context.absorb(reading.context)) {
        readings_[index] = readings_[--count_];
        break;
      }
    }
  }
  if (count_ > max_count) {
    reset();
    tokenizer().enter(Content::plaintext);
  }
}

}  // namespace escpipe::html
