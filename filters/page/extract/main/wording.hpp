// What the words of a page say: those of its text, and those that its markup is named with.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "filters/page/extract/main/model.hpp"
#include "filters/page/extract/main/outline.hpp"
#include "filters/page/extract/main/words.hpp"

namespace escpipe::page {

/// Where a name stands, as an index into its `Weights`.
enum NamePlace : std::uint8_t { in_minor_box, in_major_box, near_block };
/// And a word.
enum WordPlace : std::uint8_t { in_short_block, in_long_block, in_heading_above };

constexpr WordPlace place_of_words(std::string_view text) {
  return text.size() <= 40 ? in_short_block : in_long_block;
}

/// The element's own name is in capitals.
template <class Take>
void for_each_name_of(const Tape& tape, const Outline::Box& box, const Take& take) {
  const Tape::Element& element = tape.elements()[box.element];
  take(element.node.key & 0x5F5F5F5F5F5F5F5F);
  for (const Tape::KeptAttribute& attribute : tape.attributes_of(element)) {
    if (attribute.key == "class"_name.key() || attribute.key == "id"_name.key() ||
        attribute.key == "role"_name.key() || attribute.key == "itemprop"_name.key()) {
      for_each_name(tape.written(attribute), take);
    }
  }
}

/// The start of a block is enough to know its kind.
template <class Take>
void for_each_window(std::string_view text, const Take& take) {
  take(TextWindow(text));
  if (text.size() > Window::capacity) take(TextWindow(text.substr(Window::capacity)));
}

class Wording {
 public:
  using Index = Tape::Index;
  static constexpr Index no_heading = ~Index{0};

  /// Scores are sums of weights.
  struct OfBlock {
    int score = 0;
    /// As the heading of others, with the headings above it.
    int heading_score = 0;
    /// The one that it stands under.
    Index heading = no_heading;
    /// Blocks with the same number have the same text.
    Index copies = 0;
    Index end_topic = 0;
    bool is_first_copy = false;
    // In its windows:
    std::uint8_t bytes = 0;
    std::uint8_t words = 0;
    std::uint8_t known_words = 0;
    std::uint8_t digits = 0;
    std::uint8_t marks = 0;
    std::uint8_t capitals = 0;
    std::uint8_t words_of_title = 0;
    std::uint8_t pairs_of_description = 0;
  };

  struct OfBox {
    int own = 0;
    /// As what is near a block: alone, and with its parent.
    int own_near = 0;
    int near = 0;
    // Of it and the boxes around it:
    int minor = 0;
    int major = 0;
    int lowest = 0;
    int highest = 0;
  };

  /// The type that the page gives itself, by Open Graph.
  enum class Genre : std::uint8_t { product, other, unknown, article };

  static void want(WantedAttributes& wanted);
  void read(const Tape& tape, const Outline& outline, const Model& model);

  std::span<const OfBlock> blocks() const { return blocks_; }
  std::span<const OfBox> boxes() const { return boxes_; }
  const Numbering& copies() const { return copies_; }
  Index title_words() const { return title_words_; }
  Genre genre() const { return genre_; }

  /// Only a short heading says what kind of section follows.
  static bool names_a_section(std::string_view heading) { return heading.size() <= 48; }

  static constexpr int topic_bits = 12;
  /// Hashes of the block's longer words.
  std::span<const std::uint16_t> topics_of(Index block) const {
    return {topics_.data() + (block == 0 ? 0 : blocks_[block - 1].end_topic),
            topics_.data() + blocks_[block].end_topic};
  }

 private:
  struct Section {
    Index heading;
    Index end;
    int level;
  };
  enum Mention : std::uint8_t { in_title = 1, in_description = 2 };

  void read_head(const Tape& tape);
  void read_meta(const Tape& tape, const Tape::Element& meta);
  void note_title(std::string_view title);
  std::string_view padded(std::string_view text);
  void read_block(std::string_view text, const Vocabulary& vocabulary);
  void find_heading(const Outline& outline, Index block);
  void read_boxes(const Tape& tape, const Outline& outline, const Vocabulary& vocabulary);

  static std::size_t topic_of(std::uint64_t key) { return scrambled(key) >> (64 - topic_bits); }

  std::vector<OfBlock> blocks_;
  std::vector<OfBox> boxes_;
  std::vector<std::uint16_t> topics_;
  Index topics_size_ = 0;
  std::vector<Section> sections_;
  Numbering copies_;
  /// By topic.
  std::array<std::uint8_t, 1 << topic_bits> mentions_{};
  Index title_words_ = 0;
  Genre genre_ = Genre::unknown;
  std::array<char, 2 * Window::capacity + sizeof(Word)> padded_{};
  std::string storage_;
};

}  // namespace escpipe::page
