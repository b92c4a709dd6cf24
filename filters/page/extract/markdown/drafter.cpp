#include "filters/page/extract/markdown/drafter.hpp"

#include <algorithm>
#include <utility>

#include "engine/core/utf8.hpp"
#include "filters/page/extract/markdown/characters.hpp"
#include "filters/page/extract/markdown/escapes.hpp"

namespace escpipe::page::markdown {
namespace {

bool can_be_code_span(std::string_view code, Marks marks) {
  // At the start of a paragraph, the link's bracket and these would make a definition.
  const bool ends_label =
      (marks & bit(Mark::link)) != 0 && code.find("]:") != std::string_view::npos;
  return !ends_label && backticks_around(code).has_value();
}

}  // namespace

void Drafter::add_carefully(std::string_view words) {
  for (const char byte : words) {
    if (byte != ' ') make_room_before(byte);
    if (restyled_) begin_span();
    draft_.text.put(byte);
  }
}

/// Cuts the block if it has grown too large: between words, or failing that, between characters.
void Drafter::make_room_before(char byte) {
  if (grid_ && draft_.weight() >= 2 * Draft::stretch) give_up_table();
  if (grid_ || !has_text() || draft_.weight() < Draft::stretch) return;
  const std::size_t in_character = (byte & 0xC0) == 0x80 ? Character::max_length : 0;
  const std::size_t most = Draft::stretch + Draft::overrun;
  if (ends_with_gap() || draft_.weight() >= most + in_character * most_for_a_span) end_text(true);
}

void Drafter::add_break() {
  if (in_heading()) return add_space();
  if (!has_text()) return;
  end_span();
  if (draft_.text.view().ends_with(' ')) draft_.text.set_end(draft_.text.end() - 1);
  if (!draft_.text.view().ends_with("\n\n")) draft_.text.put('\n');
}

void Drafter::add_image(std::string_view alt, std::string_view url) {
  constexpr char stand_in = '!';
  make_room_before(stand_in);
  end_span();
  begin_span();
  draft_.text.put(stand_in);
  const std::size_t start = draft_.markup.size();
  write_image(alt, url, draft_.markup);
  span_->image = Range::of(start, draft_.markup.size());
  end_span();
}

void Drafter::begin_mark(Mark mark) {
  ++depths_[static_cast<std::size_t>(mark)];
  marks_ |= bit(mark);
  restyled_ = true;
}

void Drafter::end_mark(Mark mark) {
  std::uint32_t& depth = depths_[static_cast<std::size_t>(mark)];
  if (depth > 0) --depth;
  if (depth > 0) return;
  marks_ &= ~bit(mark);
  restyled_ = true;
}

void Drafter::begin_link(std::string_view url) {
  end_link();
  url_ = url;
  marks_ |= bit(Mark::link);
}

void Drafter::end_link() {
  marks_ &= ~bit(Mark::link);
  destination_ = {};
  restyled_ = true;
}

void Drafter::begin_span() {
  if ((marks_ & bit(Mark::link)) != 0 && destination_.empty()) {
    const std::size_t start = draft_.markup.size();
    write_destination(url_, draft_.markup);
    destination_ = Range::of(start, draft_.markup.size());
  }
  if (!span_ || span_->marks != marks_ || span_->destination != destination_) {
    end_span();
    span_ = {
        .text = Range::of(draft_.text.size(), 0), .marks = marks_, .destination = destination_};
  }
  restyled_ = false;
}

/// Leaves out the white space at its ends.
void Drafter::end_span() {
  restyled_ = true;
  if (!span_) return;
  Span span = *std::exchange(span_, std::nullopt);
  const std::string_view all = draft_.text.view();
  std::string_view text = all.substr(span.text.begin);
  if ((span.marks & bit(Mark::code)) != 0 && !can_be_code_span(text, span.marks)) {
    span.marks &= ~bit(Mark::code);
  }
  text = (span.marks & bit(Mark::code)) != 0 ? ascii::trim(text) : trim_unicode_space(text);
  if (text.empty()) return;
  const std::size_t begin = text.data() - all.data();
  span.text = Range::of(begin, begin + text.size());
  draft_.spans.push_back(span);
}

void Drafter::end_text(bool is_cut) {
  end_span();
  const std::string_view all = draft_.text.view();
  const Range spans = Range::of(first_span_, draft_.spans.size());
  std::size_t begin = block_start_;
  std::size_t end = all.size();
  // No line at either end is white space alone.
  if (!spans.empty() && !continues_) {
    const std::size_t first = draft_.spans[spans.begin].text.begin;
    begin += all.substr(begin, first - begin).rfind('\n') + 1;
  }
  if (!is_cut) {
    end = std::min(end, all.find('\n', spans.empty() ? begin : draft_.spans.back().text.end));
    if (all[end - 1] == ' ') --end;
  }
  block_start_ = all.size();
  first_span_ = spans.end;
  const bool continues = std::exchange(continues_, is_cut);
  if (spans.empty() && !continues && !is_cut) {
    if (!grid_ || draft_.weight() >= 2 * Draft::stretch) give_up_table();
    return;
  }
  add_step({.type = in_heading() ? Step::Type::heading : Step::Type::paragraph,
            .continues = continues,
            .is_cut = is_cut,
            .number = heading_,
            .text = Range::of(begin, end),
            .spans = spans});
  if (!is_cut) heading_ = 0;
}

void Drafter::add_step(Step step) {
  step.in_cell |= in_cell_;
  draft_.steps.push_back(step);
  if (!grid_) return release();
  if (draft_.weight() >= 2 * Draft::stretch) give_up_table();
}

void Drafter::add_code(std::string_view code) {
  if (draft_.weight() + code.size() < Draft::stretch) return draft_.text.put(code);
  if (grid_) give_up_table();
  for (const char byte : code) {
    const std::size_t size = draft_.text.size() - block_start_;
    if (size >= Draft::stretch &&
        (draft_.text.view().ends_with('\n') || size >= Draft::stretch + Draft::overrun)) {
      end_code_stretch(true);
    }
    draft_.text.put(byte);
  }
}

void Drafter::end_code() {
  if (continues_ ||
      !trim_unicode_space(ascii::trim(draft_.text.view().substr(block_start_))).empty()) {
    end_code_stretch(false);
  }
  draft_.text.set_end(draft_.text.end() - (draft_.text.size() - block_start_));
  language_.clear();
}

void Drafter::end_code_stretch(bool is_cut) {
  const std::size_t start = draft_.markup.size();
  draft_.markup.put(language_);
  const std::size_t begin = std::exchange(block_start_, draft_.text.size());
  add_step({.type = Step::Type::code,
            .continues = std::exchange(continues_, is_cut),
            .is_cut = is_cut,
            .text = Range::of(begin, block_start_),
            .language = Range::of(start, draft_.markup.size())});
}

void Drafter::begin_table() {
  give_up_table();
  // Its first block is that heading.
  if (!in_heading()) grid_.emplace();
}

void Drafter::begin_row() {
  if (!grid_) return;
  if (draft_.weight() >= Draft::stretch) {
    grid_->settle(draft_);
    release();
  }
  grid_->begin_row();
}

void Drafter::end_table() {
  if (grid_) grid_->settle(draft_);
  give_up_table();
}

void Drafter::give_up_table() {
  grid_.reset();
  in_cell_ = false;
  // Otherwise it goes with the block that is being read.
  if (!has_text()) release();
}

void Drafter::release() {
  printer_.print(draft_);
  block_start_ = first_span_ = 0;
  destination_ = {};
}

void Drafter::reset() {
  draft_.clear();
  grid_.reset();
  span_.reset();
  block_start_ = first_span_ = heading_ = 0;
  in_cell_ = continues_ = false;
  language_.clear();
  marks_ = 0;
  depths_ = {};
  end_link();
}

}  // namespace escpipe::page::markdown
