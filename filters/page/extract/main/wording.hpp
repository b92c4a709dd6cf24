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

/// Only a short heading says what kind of section follows.
constexpr bool names_a_section(std::string_view heading) { return heading.size() <= 48; }

/// Those that all boxes of one style share: the element's own, in capitals, and its classes.
template <class Take>
void for_each_name_of_style(const Tape& tape, const Tape::Element& element, const Take& take) {
  take(element.node.key & 0x5F5F5F5F5F5F5F5F);
  for_each_name(tape.written(element, "class"_name), take);
}

template <class Take>
void for_each_own_name(const Tape& tape, const Tape::Element& element, const Take& take) {
  for (const Tape::KeptAttribute& attribute : tape.attributes_of(element)) {
    if (attribute.key == "id"_name.key() || attribute.key == "role"_name.key() ||
        attribute.key == "itemprop"_name.key()) {
      for_each_name(tape.written(attribute), take);
    }
  }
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
    bool is_first_copy = false;
    /// It begins as the page's description does.
    bool is_summary = false;
    // Of those that were read:
    std::uint8_t words = 0;
    std::uint8_t words_of_title = 0;
  };

  struct OfBox {
    int own = 0;
    /// As what is near a block.
    int near = 0;
    // Of it and the boxes around it:
    int minor = 0;
    int all = 0;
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

 private:
  struct Section {
    Index heading;
    Index end;
    int level;
  };
  /// By `NamePlace`.
  using Sums = std::array<int, 3>;

  void read_head(const Tape& tape);
  void read_meta(const Tape& tape, const Tape::Element& meta);
  void note_title(std::string_view title);
  void read_block(std::string_view text, const Vocabulary& vocabulary);
  void find_heading(const Outline& outline, Index block);
  void read_boxes(const Tape& tape, const Outline& outline, const Vocabulary& vocabulary);

  static constexpr int title_bits = 11;
  std::uint8_t& in_title(Word word) { return in_title_[scrambled(word) >> (64 - title_bits)]; }

  std::vector<OfBlock> blocks_;
  std::vector<OfBox> boxes_;
  std::vector<Sums> styles_;
  std::vector<Section> sections_;
  Numbering copies_;
  std::array<std::uint8_t, 1 << title_bits> in_title_{};
  Index title_words_ = 0;
  /// The fingerprint of the description's start.
  std::uint64_t summary_ = 0;
  Genre genre_ = Genre::unknown;
  std::string storage_;
};

}  // namespace escpipe::page
