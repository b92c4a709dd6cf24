#include "filters/page/extract/main/wording.hpp"

#include <algorithm>

#include "engine/core/ascii.hpp"

namespace escpipe::page {
namespace {

/// Zero for a text that is too short to tell.
std::uint64_t start_of(std::string_view text) {
  constexpr std::size_t enough = 2 * sizeof(Word);
  if (text.size() < 2 * enough) return 0;
  return scrambled(word_at(text.data(), enough)) + word_at(text.data() + sizeof(Word), enough);
}

}  // namespace

void Wording::want(WantedAttributes& wanted) {
  for (const Name& name : {"class"_name, "id"_name, "role"_name, "itemprop"_name}) {
    wanted.add_for_layout(name);
  }
  for (const Name& name : {"name"_name, "property"_name, "content"_name}) {
    wanted.add("meta"_name, name);
  }
}

void Wording::read(const Tape& tape, const Outline& outline, const Model& model) {
  read_head(tape);
  blocks_.clear();
  sections_.clear();
  copies_.reset(outline.size());
  for (Index block = 0; block < outline.size(); ++block) {
    read_block(tape.text_of(tape.blocks()[block]), model.words);
    find_heading(outline, block);
  }
  read_boxes(tape, outline, model.names);
}

void Wording::read_head(const Tape& tape) {
  in_title_ = {};
  summary_ = 0;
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
    summary_ = start_of(content.value(storage_));
  }
}

/// Of several, the shortest is the one without the site's name.
void Wording::note_title(std::string_view title) {
  std::array<char, Window::capacity + sizeof(Word)> padded{};
  Index words = 0;
  for_each_word({padded.data(), title.copy(padded.data(), Window::capacity)}, [&](Word word) {
    in_title(word) = 1;
    ++words;
  });
  if (words > 0 && (title_words_ == 0 || words < title_words_)) title_words_ = words;
}

void Wording::read_block(std::string_view text, const Vocabulary& vocabulary) {
  OfBlock block;
  const WordPlace place = place_of_words(text);
  for_each_word(text, [&](Word word) {
    const Weights& weights = vocabulary[word];
    block.score += weights[place];
    block.heading_score += weights[in_heading_above];
    ++block.words;
    block.words_of_title += in_title(word);
  });
  if (!names_a_section(text)) block.heading_score = 0;
  block.copies = copies_.number_of(fingerprint(text));
  block.is_first_copy = copies_.count(block.copies) == 1;
  block.is_summary = summary_ != 0 && start_of(text) == summary_;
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
  if (box.heading_level > 0 && region->blocks.size() <= 2) region = &outline.boxes()[box.wider];
  sections_.push_back({block, region->blocks.end, level});
}

void Wording::read_boxes(const Tape& tape, const Outline& outline, const Vocabulary& vocabulary) {
  boxes_.assign(1, {});
  styles_.assign(1, {});
  for (const Outline::Box& box : outline.boxes().subspan(1)) {
    const Tape::Element& element = tape.elements()[box.element];
    Sums sums{};
    const auto add = [&](Word name) {
      const Weights& weights = vocabulary[name];
      for (std::size_t place = 0; place < sums.size(); ++place) sums[place] += weights[place];
    };
    // Styles are numbered as they come.
    if (box.style == styles_.size()) {
      for_each_name_of_style(tape, element, add);
      styles_.push_back(sums);
    }
    sums = styles_[box.style];
    for_each_own_name(tape, element, add);
    const int own = box.is_major ? sums[in_major_box] : sums[in_minor_box];
    const OfBox parent = boxes_[box.parent];
    boxes_.push_back({.own = own,
                      .near = sums[near_block],
                      .minor = box.is_major ? 0 : parent.minor + own,
                      .all = parent.all + own});
  }
}

}  // namespace escpipe::page
