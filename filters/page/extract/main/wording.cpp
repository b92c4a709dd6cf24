#include "filters/page/extract/main/wording.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/core/ascii.hpp"

namespace escpipe::page {
namespace {

std::uint64_t pair_of(Word first, Word second) { return std::rotl(scrambled(first), 23) + second; }

/// Without a call, where the processor may lack the instruction.
std::uint8_t count_of(std::uint64_t bits) {
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
}

}  // namespace

void Wording::want(WantedAttributes& wanted) {
  for (const Name& name : {"class"_name, "id"_name, "role"_name, "itemprop"_name, "style"_name,
                           "hidden"_name, "aria-hidden"_name}) {
    wanted.add_for_all(name);
  }
  for (const Name& name : {"name"_name, "property"_name, "content"_name}) {
    wanted.add("meta"_name, name);
  }
}

void Wording::read(const Tape& tape, const Outline& outline, const Model& model) {
  read_head(tape);
  blocks_.clear();
  topics_size_ = 0;
  sections_.clear();
  copies_.reset(outline.size());
  for (Index block = 0; block < outline.size(); ++block) {
    read_block(tape.text_of(tape.blocks()[block]), model.words);
    find_heading(outline, block);
  }
  read_boxes(tape, outline, model.names);
}

void Wording::read_head(const Tape& tape) {
  mentions_ = {};
  genre_ = Genre::unknown;
  title_words_ = 0;
  note_title(tape.title());
  // Some pages have a stray line or two before their head.
  constexpr Index blocks_before_head = 3;
  for (const Tape::Element& element : tape.elements()) {
    if (element.first_block > blocks_before_head) break;
    if (element.node.is("meta"_name)) read_meta(tape, element);
  }
}

void Wording::read_meta(const Tape& tape, const Tape::Element& meta) {
  std::string_view name;
  Attribute content;
  for (const Tape::KeptAttribute& attribute : tape.attributes_of(meta)) {
    if (attribute.key == "content"_name.key()) {
      content.written = tape.written(attribute);
    } else if (attribute.key == "name"_name.key() || attribute.key == "property"_name.key()) {
      name = tape.written(attribute);
    }
  }
  if (name == "og:title") {
    note_title(content.value(storage_));
  } else if (name == "og:type") {
    genre_ = content.written == "article"             ? Genre::article
             : content.written.starts_with("product") ? Genre::product
                                                      : Genre::other;
  } else if (name == "og:description" || ascii::equal_ignoring_case(name, "description")) {
    Word before = 0;
    for_each_window(padded(content.value(storage_)), [&](const TextWindow& window) {
      window.for_each_word([&](Word word) {
        mentions_[topic_of(pair_of(std::exchange(before, word), word))] |= in_description;
      });
    });
  }
}

/// Of several, the shortest is the one without the site's name.
void Wording::note_title(std::string_view title) {
  Index words = 0;
  for_each_window(padded(title), [&](const TextWindow& window) {
    window.for_each_word([&](Word word) {
      mentions_[topic_of(word)] |= in_title;
      ++words;
    });
  });
  if (words > 0 && (title_words_ == 0 || words < title_words_)) title_words_ = words;
}

/// As much of `text` as its windows take, with room to read after it.
std::string_view Wording::padded(std::string_view text) {
  return {padded_.data(), text.copy(padded_.data(), 2 * Window::capacity)};
}

void Wording::read_block(std::string_view text, const Vocabulary& vocabulary) {
  OfBlock block;
  if (topics_.size() < topics_size_ + 2 * Window::capacity) {
    topics_.resize(2 * (topics_size_ + Window::capacity));
  }
  std::uint16_t* topics = &topics_[topics_size_];
  const WordPlace place = place_of_words(text);
  Word before = 0;
  for_each_window(text, [&](const TextWindow& window) {
    block.digits += count_of(window.digits);
    block.marks += count_of(window.marks);
    block.capitals += count_of(window.between('A', 'Z'));
    window.for_each_word([&](Word word) {
      const Weights weights = vocabulary[word];
      block.score += weights[place];
      block.heading_score += weights[in_heading_above];
      ++block.words;
      block.known_words += weights[in_long_block] != 0;
      block.words_of_title += mentions_[topic_of(word)] & in_title;
      block.pairs_of_description += mentions_[topic_of(pair_of(before, word))] / in_description;
      before = word;
      *topics = static_cast<std::uint16_t>(topic_of(word));
      topics += word >> 32 != 0;
    });
  });
  block.bytes = static_cast<std::uint8_t>(std::min(text.size(), 2 * Window::capacity));
  block.end_topic = topics_size_ = static_cast<Index>(topics - topics_.data());
  if (!names_a_section(text)) block.heading_score = 0;
  block.copies = copies_.number_of(fingerprint(text));
  block.is_first_copy = copies_.count(block.copies) == 1;
  blocks_.push_back(block);
}

/// A section ends at the next heading of its level, or with the region that it begins.
void Wording::find_heading(const Outline& outline, Index block) {
  const Outline::Box& box = outline.box_of(block);
  const Outline::Amounts& amounts = outline.of(block);
  const Outline::Box* region = &outline.boxes()[box.region];
  constexpr int level_without_tag = 7;
  const bool looks_like_one = amounts.text <= 32 && amounts.linked == 0 &&
                              (amounts.stressed == amounts.text || region->blocks.first == block) &&
                              (box.settings & (Outline::list | Outline::control)) == 0;
  const int level = box.heading_level > 0 ? box.heading_level : looks_like_one * level_without_tag;

  while (!sections_.empty() &&
         (sections_.back().end <= block || (level > 0 && sections_.back().level >= level))) {
    sections_.pop_back();
  }
  if (!sections_.empty()) {
    blocks_[block].heading = sections_.back().heading;
    blocks_[block].heading_score += blocks_[sections_.back().heading].heading_score;
  }
  if (level == 0) return;
  if (box.heading_level > 0 && region->blocks.size() <= 2) region = &outline.boxes()[region->wider];
  sections_.push_back({block, region->blocks.end, level});
}

void Wording::read_boxes(const Tape& tape, const Outline& outline, const Vocabulary& vocabulary) {
  boxes_.assign(1, {});
  for (const Outline::Box& box : outline.boxes().subspan(1)) {
    const NamePlace place = box.is_major ? in_major_box : in_minor_box;
    int own = 0;
    int near = 0;
    for_each_name_of(tape, box, [&](Word name) {
      const Weights weights = vocabulary[name];
      own += weights[place];
      near += weights[near_block];
    });
    const OfBox parent = boxes_[box.parent];
    boxes_.push_back({.own = own,
                      .own_near = near,
                      .near = near + parent.own_near,
                      .minor = box.is_major ? 0 : parent.minor + own,
                      .major = box.is_major ? parent.major + own : parent.major,
                      .lowest = std::min(parent.lowest, own),
                      .highest = std::max(parent.highest, own)});
  }
}

}  // namespace escpipe::page
