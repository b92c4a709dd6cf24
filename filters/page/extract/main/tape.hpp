// A stretch of a page as a sink was told it, kept so that it can be judged and told again.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "filters/page/output_buffer.hpp"
#include "filters/page/parse/attributes.hpp"
#include "filters/page/parse/elements.hpp"

namespace escpipe::page {

class Tape {
 public:
  /// Into one of the lists below, or the text.
  using Index = std::uint32_t;

  /// A line of `html-text`, or all of a `pre`.
  struct Block {
    Index text_begin = 0;
    Index text_end = 0;
    /// The events on its line, and the one that ends it.
    Index first_event = 0;
    Index end_event = 0;
    /// The innermost one at its first word.
    Index element = 0;

    Index size() const { return text_end - text_begin; }
  };

  /// In the order of their start tags. The first stands for the page.
  struct Element {
    Node node;
    Index parent = 0;
    /// Of the elements that began while it was open. Zero until it closes.
    Index end = 0;
    Index first_attribute = 0;
    Index end_attribute = 0;
    Index text_begin = 0;
    Index text_end = 0;
    /// From the block of its line, or else the next.
    Index first_block = 0;
    Index end_block = 0;
    /// Zero unless all that begins in it ends in it, and the other way round.
    Index closing_event = 0;

    /// How much of the block's text is in it.
    Index overlap(const Block& block) const {
      const Index begin = std::max(text_begin, block.text_begin);
      return std::max(std::min(text_end, block.text_end), begin) - begin;
    }
  };

  struct Event {
    enum What : std::uint8_t { open, close, mention, line, keep_space, collapse_space };

    /// How much text came before it.
    Index text_at;
    std::uint16_t element;
    What what;
  };

  struct KeptAttribute {
    std::uint64_t key;
    Index begin;
    Index size;
  };

  Tape() { clear(); }
  void clear();
  /// Starts the stretch after `before`, which has ended, in the elements that are still open.
  void continue_from(const Tape& before);

  bool has_room_for_element() const { return footprint_ < max_footprint; }
  std::size_t room_for_text() const { return max_text - text_.size(); }

  void open(const Node& node, Attributes attributes) {
    if (node.gap == Gap::line) end_line(1);
    current_ = open_[node.slot] = add(node, attributes, Event::open);
  }
  void close(const Node& node) {
    if (node.gap == Gap::line) end_line(1);
    const Index closed = open_[node.slot];
    if (closed != current_) note_overlap();
    if (closed >= after_overlap_)
      elements_[closed].closing_event = static_cast<Index>(events_.size());
    note(Event::close, closed);
    end(elements_[closed]);
    while (elements_[current_].end != 0) current_ = elements_[current_].parent;
  }
  void mention(const Node& node, Attributes attributes) {
    const Index added = add(node, attributes, Event::mention);
    end(elements_[added]);
  }
  void break_line() {
    end_line(1);
    note(Event::line, 0);
    footprint_ += 4 * sizeof(Event);
  }

  /// Whether white space that collapses would add to the line.
  bool takes_space() const { return takes_space_; }
  void add_text(std::string_view text, bool keeps_space) {
    if (!in_line_ || keeps_space != keeps_space_) begin_text(keeps_space);
    text_.put_padded(text);
    takes_space_ = text.back() != ' ';
  }
  void add_to_title(std::string_view text) { title_ += text.substr(0, max_title - title_.size()); }

  /// Ends the stretch.
  void seal();

  std::span<const Element> elements() const { return elements_; }
  std::span<const Block> blocks() const { return blocks_; }
  std::span<const Event> events() const { return events_; }
  std::string_view text() const { return text_.view(); }
  std::string_view text_of(const Block& block) const {
    return {text().data() + block.text_begin, block.size()};
  }
  std::string_view title() const { return title_; }
  std::span<const KeptAttribute> attributes_of(const Element& element) const {
    return {attributes_.data() + element.first_attribute,
            attributes_.data() + element.end_attribute};
  }
  std::string_view written(const KeptAttribute& attribute) const {
    return {values_.view().data() + attribute.begin, attribute.size};
  }

  /// Empty if the element has no such attribute.
  std::string_view written(const Element& element, const Name& name) const {
    for (const KeptAttribute& attribute : attributes_of(element)) {
      if (attribute.key == name.key()) return written(attribute);
    }
    return values_.view().substr(0, 0);
  }

  /// Whether its first block began on the tape before.
  bool continues_line() const { return continues_line_; }
  /// Of the first elements, how many were opened on tapes before, the page among them.
  Index inherited_elements() const { return inherited_; }
  /// Whether the element closes on a later tape.
  bool outlasts(const Element& element) const { return element.end > elements_.size(); }

 private:
  // Within these, two tapes and the judging of one stay under 16 MiB.
  static constexpr std::size_t max_text = std::size_t{2} << 20;
  static constexpr std::size_t max_footprint = std::size_t{7} << 20;
  /// What an element or a block costs at most, here and in the judge.
  static constexpr std::size_t footprint_of_one = 224;
  static_assert(max_footprint / footprint_of_one < 60'000, "an event names its element in 16 bits");
  static constexpr std::size_t max_title = 256;

  Index text_size() const { return static_cast<Index>(text_.size()); }
  void note(Event::What what, Index element) {
    events_.push_back({text_size(), static_cast<std::uint16_t>(element), what});
  }

  /// Something begins or ends that does not nest in the elements that are open.
  void note_overlap() { after_overlap_ = static_cast<Index>(elements_.size()); }

  Index add(const Node& node, Attributes attributes, Event::What what) {
    const auto added = static_cast<Index>(elements_.size());
    const auto first_attribute = static_cast<Index>(attributes_.size());
    for (const Attribute& attribute : attributes) {
      attributes_.push_back({attribute.key, static_cast<Index>(values_.size()),
                             static_cast<Index>(attribute.written.size())});
      values_.put_padded(attribute.written);
      footprint_ += 2 * (sizeof(KeptAttribute) + attribute.written.size());
    }
    elements_.push_back({node, current_, 0, first_attribute, static_cast<Index>(attributes_.size()),
                         text_size(), 0, static_cast<Index>(blocks_.size()) - in_line_, 0});
    note(what, added);
    footprint_ += footprint_of_one;
    return added;
  }

  void end(Element& element) const {
    element.end = static_cast<Index>(elements_.size());
    element.text_end = text_size();
    element.end_block = static_cast<Index>(blocks_.size());
  }

  /// `events_to_come` belong to the line.
  void end_line(Index events_to_come) {
    line_start_ = static_cast<Index>(events_.size()) + events_to_come;
    if (in_line_) {
      blocks_.back().text_end = text_size();
      blocks_.back().end_event = line_start_;
    }
    in_line_ = takes_space_ = false;
  }
  void begin_text(bool keeps_space);

  std::vector<Element> elements_;
  std::vector<Block> blocks_;
  std::vector<Event> events_;
  std::vector<KeptAttribute> attributes_;
  OutputBuffer text_{std::size_t{16} * 1024};
  OutputBuffer values_{std::size_t{16} * 1024};
  std::string title_;
  bool continues_line_ = false;
  Index inherited_ = 1;
  std::size_t footprint_ = 0;

  /// The innermost open element, and each of them by its slot.
  Index current_ = 0;
  std::array<Index, Node::max_depth> open_{};
  Index after_overlap_ = 0;
  /// The first event of the line.
  Index line_start_ = 0;
  bool in_line_ = false;
  bool takes_space_ = false;
  bool keeps_space_ = false;
};

}  // namespace escpipe::page
