#include "filters/page/extract/main/tape.hpp"

namespace escpipe::page {

void Tape::clear() {
  elements_.assign(1, {});
  blocks_.clear();
  events_.clear();
  attributes_.clear();
  text_.take();
  values_.take();
  title_.clear();
  inherited_ = 1;
  footprint_ = 0;
  current_ = line_start_ = after_overlap_ = 0;
  continues_line_ = in_line_ = takes_space_ = keeps_space_ = false;
}

void Tape::continue_from(const Tape& before) {
  clear();
  for (const Element& element : before.elements().subspan(1)) {
    if (!before.outlasts(element)) continue;
    elements_.push_back({.node = element.node, .parent = current_});
    current_ = open_[element.node.slot] = inherited_++;
  }
  title_ = before.title_;
  continues_line_ = before.in_line_;
  if (continues_line_) begin_text(false);
  takes_space_ = before.takes_space_;
}

void Tape::begin_text(bool keeps_space) {
  if (!std::exchange(in_line_, true)) {
    blocks_.push_back({.text_begin = text_size(), .first_event = line_start_, .element = current_});
    footprint_ += footprint_of_one;
  }
  if (std::exchange(keeps_space_, keeps_space) != keeps_space) {
    note_overlap();
    note(keeps_space ? Event::keep_space : Event::collapse_space, 0);
  }
}

void Tape::seal() {
  const bool in_line = in_line_;
  const bool takes_space = takes_space_;
  end_line(0);
  in_line_ = in_line;
  takes_space_ = takes_space;
  for (Index open = current_;; open = elements_[open].parent) {
    Element& element = elements_[open];
    if (element.end == 0) {
      end(element);
      ++element.end;
    }
    if (open == 0) return;
  }
}

}  // namespace escpipe::page
