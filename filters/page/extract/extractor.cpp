#include "filters/page/extract/extractor.hpp"

#include <array>
#include <utility>

#include "engine/core/ascii.hpp"

namespace escpipe::page {
namespace {

using Event = Tokenizer::Event;

constexpr std::string_view replacement = "\xEF\xBF\xBD";

html::ReferenceRules rules_for(const Extractor::Settings& settings) {
  return {.keep = settings.lines.keep - ascii::non_ascii - ByteSet(" \t\n\f\r"),
          .keep_noncharacters = settings.keep_noncharacters};
}

}  // namespace

Extractor::Extractor(const Settings& settings)
    : text_rules_(rules_for(settings)),
      reference_(text_rules_),
      is_xml_(settings.is_xml),
      elements_(settings.selection) {
  if (settings.text) text.emplace(settings.lines);
  if (settings.title) title.emplace(settings.lines);
  if (!settings.links.empty()) links.emplace(settings.links, settings.lines, settings.base);
  reset();
}

void Extractor::reset() {
  if (text) text->reset();
  if (title) title->reset();
  if (links) links->reset();
  tokenizer_ = {};
  reference_.reset();
  undecided_.clear();
  after_carriage_return_ = drops_line_feed_ = false;
  title_state_ = TitleState::not_met;
  escapes_ = 0;
  elements_.reset(is_xml_);
}

void Extractor::finish() {
  // The standard treats the end as it does any byte that cannot be part of a reference.
  if (reference_.active()) feed_reference(' ');
  for (const char byte : undecided_.view()) write_literal(byte);
  if (text) text->finish();
}

std::string_view Extractor::take_output() {
  if (text) return text->take_output();
  return links ? links->take_output() : std::string_view();
}

void Extractor::read_padded(std::string_view page) {
  const char* const end = page.data() + page.size();
  for (const char* at = page.data(); at < end;) {
    if (kernel_ && may_skip()) at = kernel_(*this, at, end);
    if (at < end) feed(static_cast<std::uint8_t>(*at++));
  }
}

void Extractor::feed(std::uint8_t byte) {
  // Line ends are normalised before tokenizing (13.2.3.5).
  if (std::exchange(after_carriage_return_, byte == '\r') && byte == '\n') return;
  if (byte == '\r') byte = '\n';
  if (reference_.active() && feed_reference(byte)) return;

  const Event event = tokenizer_.feed(byte);
  if (event == Event::text || event == Event::cdata_in_text) return on_text(byte);
  undecided_.clear();
  drops_line_feed_ = false;
  if (event == Event::tag) return end_tag();
  if (event == Event::cdata_opening && elements_.allows_cdata()) tokenizer_.enter_cdata();
  if (!links) return;
  if (event == Event::tag_name) links->begin_tag(tokenizer_.tag());
  if (!links->in_tag()) return;
  if (event == Event::attribute_start) links->begin_attribute();
  if (event == Event::attribute_start || event == Event::attribute_name) {
    links->add_to_name({reinterpret_cast<const char*>(&byte), 1});
  }
  if (event == Event::value && links->wants_value()) on_value(byte);
}

void Extractor::end_tag() {
  const Tag tag = tokenizer_.tag();
  tokenizer_.enter(TextMode::markup);
  if (title_state_ == TitleState::open) title_state_ = TitleState::closed;
  take(tag);
}

void Extractor::open(const Tag& tag) {
  const OpenElements::Opening opening = elements_.open(tag);
  const bool counts = opening.counts && !elements_.inside(is::inert);
  if (links && links->in_tag()) links->end_tag(counts);
  if (opening.mode == TextMode::markup && !keeps_space()) return;

  drops_line_feed_ = opening.counts && (tag.name == "pre"_name || tag.name == "listing"_name ||
                                        tag.name == "textarea"_name);
  if (opening.mode == TextMode::markup) return;
  tokenizer_.take(tag);
  tokenizer_.enter(opening.mode);
  if (title && counts && !has_title() && tag.name == "title"_name) title_state_ = TitleState::open;
}

void Extractor::on_text(std::uint8_t byte) {
  if (!wants_text()) {
    drops_line_feed_ = false;
    return;
  }
  const bool begins_reference = byte == '&' && tokenizer_.place() == ReferenceContext::text;
  if (!begins_reference) undecided_.push(byte);
  const std::size_t decided = undecided_.size() - tokenizer_.undecided();
  for (const char each : undecided_.view().substr(0, decided)) write_literal(each);
  undecided_.remove_prefix(decided);
  if (begins_reference) begin_reference(ReferenceContext::text);
}

void Extractor::on_value(std::uint8_t byte) {
  if (byte == '&') return begin_reference(ReferenceContext::attribute);
  links->add_to_value(byte == 0 ? replacement
                                : std::string_view(reinterpret_cast<const char*>(&byte), 1));
}

void Extractor::begin_reference(ReferenceContext place) {
  reference_.rules().attribute = place == ReferenceContext::attribute;
  reference_.begin(0);
}

bool Extractor::feed_reference(std::uint8_t byte) {
  std::array<char, html::ReferenceMachine::max_burst> buffer;
  Error never;
  Emitter out(buffer.data(), never);
  const bool belongs = reference_.feed(byte, out);
  escapes_ += out.escapes();
  const std::string_view characters(buffer.data(), out.end());
  if (reference_.rules().attribute) {
    links->add_to_value(characters);
  } else {
    write_text(characters);
  }
  return belongs;
}

/// The body drops NUL, and everything else replaces it.
void Extractor::write_literal(char byte) {
  if (byte != 0) return write_text({&byte, 1});
  if (in_raw_text() || elements_.in_foreign_content()) write_text(replacement);
  drops_line_feed_ = false;
}

void Extractor::write_text(std::string_view characters) {
  for (const char byte : characters) {
    if (std::exchange(drops_line_feed_, false) && byte == '\n') continue;
    if (title_state_ == TitleState::open) title->write(byte);
    if (!shows_text()) continue;
    if (keeps_space()) {
      text->write_preformatted(byte);
    } else {
      text->write(byte);
    }
  }
}

}  // namespace escpipe::page
