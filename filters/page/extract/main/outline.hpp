// The shape of a tape: how much of what each block has, and the elements that hold the blocks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "filters/page/extract/main/tape.hpp"

namespace escpipe::page {

/// Consecutive blocks.
struct Range {
  Tape::Index first = 0;
  Tape::Index end = 0;

  Tape::Index size() const { return end - first; }
  bool has(Range other) const { return first <= other.first && other.end <= end; }
};

/// Numbers keys in the order in which they first come.
class Numbering {
 public:
  void reset(std::size_t most_keys);
  Tape::Index number_of(std::uint64_t key);
  /// How often it has come.
  Tape::Index count(Tape::Index number) const { return counts_[number]; }
  std::size_t size() const { return counts_.size(); }

 private:
  /// Each is a hash in its high half, and a number in the low.
  std::vector<std::uint64_t> slots_;
  std::vector<Tape::Index> counts_;
};

class Outline {
 public:
  using Index = Tape::Index;

  /// Of a block, or of several. Text is counted in bytes, which is fair to every script.
  struct Amounts {
    Index text = 0;
    Index linked = 0;
    /// Text outside links, in blocks long enough for a sentence.
    Index prose = 0;
    Index stressed = 0;
    Index links = 0;
    Index images = 0;
    Index headings = 0;
  };

  /// Elements that it matters to be in, as bits.
  enum Setting : std::uint8_t {
    article = 1 << 0,
    main = 1 << 1,
    /// `nav`, `aside` or `footer`.
    margin = 1 << 2,
    table = 1 << 3,
    list = 1 << 4,
    figure = 1 << 5,
    control = 1 << 6,
  };

  /// An element that has most of some block's text, or is around one. Each comes after its parent,
  /// and the first is the page. All links are to other boxes.
  struct Box {
    Index element = 0;
    Range blocks;
    Index parent = 0;
    /// The nearest that has several blocks, which may be itself.
    Index region = 0;
    /// The nearest region with twice the text of that one.
    Index wider = 0;
    /// The outermost that has less than half of the page's prose; itself if it has more.
    Index branch = 0;
    /// The nearest region that has twins, as a post or a teaser does.
    Index record = 0;
    /// Boxes with the same number have the same path of names and first classes.
    Index twins = 0;
    /// And these, of names and whole classes.
    Index style = 0;
    std::uint16_t depth = 0;
    std::uint8_t settings = 0;
    std::uint8_t heading_level = 0;
    /// It has at least half of the page's prose.
    bool is_major = true;
  };

  struct Twins {
    Index count = 0;
    Index first_block = 0;
  };

  void survey(const Tape& tape);

  Index size() const { return static_cast<Index>(holders_.size()); }
  std::span<const Box> boxes() const { return boxes_; }
  /// For each block, the innermost box with most of its text.
  std::span<const Index> holders() const { return holders_; }
  const Box& box_of(Index block) const { return boxes_[holders_[block]]; }

  const Amounts& of(Index block) const { return amounts_[block]; }
  const Amounts& before(Index block) const { return sums_[block]; }
  const Amounts& whole() const { return sums_.back(); }
  Index sum(Index Amounts::* amount, Range range) const {
    return sums_[range.end].*amount - sums_[range.first].*amount;
  }

  /// The boxes that are the `region` or the `branch` of some box.
  std::span<const Index> regions() const { return regions_; }
  std::span<const Twins> twins() const { return twins_; }

 private:
  void count_elements(const Tape& tape);
  void add_overlap(const Tape& tape, const Tape::Element& element, Index Amounts::* amount);
  void sum_up(const Tape& tape);
  Index holder_of(const Tape& tape, const Tape::Block& block);
  void add_box(const Tape& tape, Index element, Index parent);
  void find_peers(Box& box, const Node& node, std::string_view classes);
  Index wider_than(const Box& region) const;

  std::vector<Amounts> amounts_;
  std::vector<Amounts> sums_;
  std::vector<Box> boxes_;
  std::vector<Index> holders_;
  /// By element; zero for one that is no box yet.
  std::vector<Index> box_numbers_;
  std::vector<Index> path_;
  std::vector<Index> regions_;
  std::vector<Twins> twins_;
  /// For each, its set of twins.
  std::vector<Index> styles_;
  Numbering twin_numbers_;
  Numbering style_numbers_;
};

}  // namespace escpipe::page
