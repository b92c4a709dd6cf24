#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "filters/page/extract/main/tape.hpp"
#include "filters/page/parse/sink.hpp"

namespace escpipe::page {

/// Tells a sink of the blocks of a tape that are kept, and of the elements that go with them:
/// - one that has text, if any of its lines is kept;
/// - one that has none, such as an image, if its line is kept, or on a line without text, if most
///   of the text of the element around it is;
/// - a cell, if its row is, so that columns stay in place.
class Replay {
 public:
  /// Both must last until it is done. `kept` has an entry for each block.
  void start(const Tape& tape, std::span<const std::uint8_t> kept);
  bool done() const { return tape_ == nullptr; }

  /// Until the sink is full.
  void go_on(Sink& sink);
  void stop() { tape_ = nullptr; }

 private:
  using Index = Tape::Index;

  bool tell_text(Sink& sink, Index end);
  void tell(Sink& sink, const Tape::Event& event);
  bool keeps(Index element);
  Attributes attributes_of(const Tape::Element& element);

  const Tape* tape_ = nullptr;
  std::span<const std::uint8_t> kept_;
  /// For each block, how much text is kept before it.
  std::vector<Index> kept_before_;
  /// By element.
  std::vector<std::uint8_t> mostly_kept_;
  /// Whether the sink was told of each open element, by its slot. It outlasts a tape.
  std::array<bool, Node::max_depth> told_{};

  Index event_ = 0;
  /// The block that the event is in, or else the next.
  Index block_ = 0;
  Index text_at_ = 0;
  bool keeps_space_ = false;
  std::vector<Attribute> attributes_;
};

}  // namespace escpipe::page
