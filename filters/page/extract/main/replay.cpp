#include "filters/page/extract/main/replay.hpp"

#include <algorithm>

namespace escpipe::page {

void Replay::start(const Tape& tape, std::span<const std::uint8_t> kept) {
  tape_ = &tape;
  kept_ = kept;
  kept_before_.assign(1, 0);
  for (std::size_t block = 0; block < kept.size(); ++block) {
    kept_before_.push_back(kept_before_.back() + (kept[block] ? tape.blocks()[block].size() : 0));
  }
  mostly_kept_.resize(tape.elements().size());
  std::fill_n(mostly_kept_.begin(), tape.inherited_elements(),
              kept_before_.back() * 2 >= tape.text().size());
  event_ = block_ = text_at_ = 0;
  keeps_space_ = false;
}

void Replay::go_on(Sink& sink) {
  const std::span<const Tape::Event> events = tape_->events();
  const std::span<const Tape::Block> blocks = tape_->blocks();
  for (; event_ < events.size(); ++event_) {
    while (block_ < blocks.size() && blocks[block_].end_event <= event_) ++block_;
    const Tape::Event& event = events[event_];
    if (event.text_at != text_at_ && !tell_text(sink, event.text_at)) return;
    tell(sink, event);
    if (event_ % 16 == 15 && sink.full()) return void(++event_);
  }
  block_ = static_cast<Index>(std::max<std::size_t>(blocks.size(), 1) - 1);
  if (tell_text(sink, static_cast<Index>(tape_->text().size()))) stop();
}

/// False if the sink became full first.
bool Replay::tell_text(Sink& sink, Index end) {
  constexpr Index longest_piece = 1024;
  if (text_at_ < end && !kept_[block_]) text_at_ = end;
  while (text_at_ < end) {
    std::string_view piece =
        tape_->text().substr(text_at_, std::min(end - text_at_, longest_piece));
    if (keeps_space_) {
      const auto stands_alone = [](char byte) { return byte != ' ' && is_space(byte); };
      const auto size = std::ranges::find_if(piece, stands_alone) - piece.begin();
      piece = piece.substr(0, std::max<std::size_t>(size, 1));
      sink.preformatted(piece);
    } else if (piece.front() == ' ') {
      piece = " ";
      sink.part(Gap::space);
    } else {
      if (piece.back() == ' ') piece.remove_suffix(1);
      sink.text(piece);
    }
    text_at_ += piece.size();
    if (text_at_ < end && sink.full()) return false;
  }
  return true;
}

void Replay::tell(Sink& sink, const Tape::Event& event) {
  const Tape::Element& element = tape_->elements()[event.element];
  const Node& node = element.node;
  switch (event.what) {
    case Tape::Event::open:
      told_[node.slot] = keeps(event.element);
      if (told_[node.slot]) return sink.open(node, attributes_of(element));
      if (element.closing_event != 0 && element.text_end > element.text_begin) {
        // Its lines are dropped, and so is all that is in it.
        event_ = element.closing_event;
        text_at_ = element.text_end;
        return sink.part(Gap::line);
      }
      break;
    case Tape::Event::close:
      if (told_[node.slot]) return sink.close(node);
      break;
    case Tape::Event::mention:
      if (keeps(event.element)) sink.mention(node, attributes_of(element));
      return;
    case Tape::Event::line: return sink.part(Gap::line);
    default: keeps_space_ = event.what == Tape::Event::keep_space; return;
  }
  sink.part(node.gap);
}

bool Replay::keeps(Index index) {
  const Tape::Element& element = tape_->elements()[index];
  const bool has_text = element.text_end > element.text_begin;
  const Index kept = kept_before_[element.end_block] - kept_before_[element.first_block];
  mostly_kept_[index] =
      has_text ? kept * 2 > element.text_end - element.text_begin : mostly_kept_[element.parent];

  const Tape::Element& parent = tape_->elements()[element.parent];
  if (is_cell(element.node.kind) && parent.node.kind == Kind::row) return told_[parent.node.slot];
  if (has_text || tape_->outlasts(element)) return kept > 0 || tape_->outlasts(element);
  const bool is_on_line = block_ < kept_.size() && tape_->blocks()[block_].first_event <= event_;
  return is_on_line ? kept_[block_] : mostly_kept_[index];
}

Attributes Replay::attributes_of(const Tape::Element& element) {
  attributes_.clear();
  for (const Tape::KeptAttribute& attribute : tape_->attributes_of(element)) {
    attributes_.push_back({attribute.key, tape_->written(attribute)});
  }
  return {attributes_.data(), attributes_.size()};
}

}  // namespace escpipe::page
