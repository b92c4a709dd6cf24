#include "filters/page/extract/main/main_content.hpp"

#include <utility>

namespace escpipe::page {

void MainContent::want(WantedAttributes& wanted) const {
  Judge::want(wanted);
  next_->want(wanted);
}

void MainContent::add_to_two_stretches(std::string_view text, bool keeps_space) {
  const std::size_t room = tape_.room_for_text();
  if (room > 0) tape_.add_text(text.substr(0, room), keeps_space);
  end_stretch();
  tape_.add_text(text.substr(room), keeps_space);
}

void MainContent::end_stretch() {
  tape_.seal();
  std::swap(tape_, sealed_);
  has_sealed_ = true;
  tape_.continue_from(sealed_);
  start_replay(sealed_);
}

void MainContent::start_replay(const Tape& tape) {
  const bool kept_line = tape.continues_line() && kept_.back();
  judge_.choose(tape, kept_);
  if (tape.continues_line()) kept_.front() = kept_line;
  replay_.start(tape, kept_);
}

std::string_view MainContent::take_output() {
  for (;; go_on()) {
    const std::string_view output = next_->take_output();
    if (!output.empty() || !has_work()) return output;
  }
}

void MainContent::go_on() {
  if (!replay_.done()) {
    replay_.go_on(*next_);
  } else if (has_sealed_) {
    has_sealed_ = false;
  } else if (phase_ == Phase::last_stretch) {
    phase_ = Phase::replaying;
    tape_.seal();
    start_replay(tape_);
  } else if (phase_ == Phase::replaying) {
    phase_ = Phase::recording;
    next_->finish();
  }
}

void MainContent::reset() {
  phase_ = Phase::recording;
  replay_.stop();
  has_sealed_ = false;
  tape_.clear();
  next_->reset();
}

}  // namespace escpipe::page
