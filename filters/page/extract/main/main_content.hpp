#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "filters/page/extract/main/judge.hpp"
#include "filters/page/extract/main/replay.hpp"
#include "filters/page/extract/main/tape.hpp"
#include "filters/page/parse/sink.hpp"

namespace escpipe::page {

/// Records a page, and then tells the next sink of its main content. A page that outgrows a tape
/// is judged a stretch at a time, cut at places that depend on its content alone.
class MainContent final : public Sink {
 public:
  explicit MainContent(std::unique_ptr<Sink> next, const Model& model = Model::trained())
      : next_(std::move(next)), judge_(model) {}

  void want(WantedAttributes& wanted) const override;

  void open(const Node& node, Attributes attributes) override {
    make_room_for_element();
    if (node.gap == Gap::space || is_cell(node.kind)) part(Gap::space);
    tape_.open(node, attributes);
  }
  void close(const Node& node) override {
    tape_.close(node);
    if (node.gap == Gap::space) part(Gap::space);
  }
  void mention(const Node& node, Attributes attributes) override {
    if (attributes.empty()) return;
    make_room_for_element();
    tape_.mention(node, attributes);
  }
  void part(Gap gap) override {
    if (gap == Gap::space && tape_.takes_space()) add_text({blank.data(), 1}, false);
    if (gap != Gap::line) return;
    make_room_for_element();
    tape_.break_line();
  }
  void text(std::string_view words) override { add_text(words, false); }
  void preformatted(std::string_view text) override { add_text(text, true); }
  void title(std::string_view text) override { tape_.add_to_title(text); }

  void finish() override { phase_ = Phase::last_stretch; }
  bool full() const override { return has_sealed_; }
  std::string_view take_output() override;
  void reset() override;

  /// For an owner that takes the next sink's output itself: does some of what has waited.
  void go_on();
  bool has_work() const { return has_sealed_ || phase_ != Phase::recording; }

  /// The last stretch, for training.
  const Tape& tape() const { return tape_; }

 private:
  enum class Phase : std::uint8_t { recording, last_stretch, replaying };

  static constexpr std::array<char, 1 + kernel_overrun> blank{' '};

  void make_room_for_element() {
    if (!tape_.has_room_for_element() && !has_sealed_) end_stretch();
  }
  void add_text(std::string_view text, bool keeps_space) {
    if (text.size() > tape_.room_for_text()) [[unlikely]] {
      return add_to_two_stretches(text, keeps_space);
    }
    tape_.add_text(text, keeps_space);
  }
  void add_to_two_stretches(std::string_view text, bool keeps_space);
  void end_stretch();
  void start_replay(const Tape& tape);

  std::unique_ptr<Sink> next_;
  Phase phase_ = Phase::recording;
  Tape tape_;
  /// The stretch before. The two tapes take turns, so that threads do not each allocate some.
  Tape sealed_;
  /// It has yet to be replayed.
  bool has_sealed_ = false;
  Judge judge_;
  /// By block.
  std::vector<std::uint8_t> kept_;
  Replay replay_;
};

}  // namespace escpipe::page
