#include "filters/page/extract/main/outline.hpp"

#include <algorithm>
#include <bit>

#include "filters/page/extract/main/words.hpp"

namespace escpipe::page {
namespace {

std::uint8_t setting_of(const Node& node) {
  switch (node.key) {
    case "article"_name.key(): return Outline::article;
    case "main"_name.key(): return Outline::main;
    case "nav"_name.key():
    case "aside"_name.key():
    case "footer"_name.key(): return Outline::margin;
    case "table"_name.key(): return Outline::table;
    case "li"_name.key():
    case "dl"_name.key(): return Outline::list;
    case "figure"_name.key(): return Outline::figure;
    case "button"_name.key():
    case "label"_name.key():
    case "select"_name.key():
    case "textarea"_name.key(): return Outline::control;
    default: return 0;
  }
}

/// `comment` of `comment-17 odd`.
Word first_class(std::string_view classes) {
  if (classes.empty()) return 0;
  const Window window(classes.substr(0, sizeof(Word)));
  return window.word(0, ~window.between('A', 'z'));
}

}  // namespace

void Numbering::reset(std::size_t most_keys) {
  slots_.assign(std::bit_ceil(most_keys + most_keys / 4 + 1), 0);
  counts_.clear();
}

Tape::Index Numbering::number_of(std::uint64_t key) {
  const std::uint64_t hash = scrambled(key ^ key >> 32) >> 32 | 1;
  // Keys that are made to collide are taken for one, so that time stays linear.
  constexpr int most_probes = 32;
  std::size_t at = hash * slots_.size() >> 32;
  for (int probe = 1; slots_[at] != 0; ++probe, at = (at + 1) & (slots_.size() - 1)) {
    if (slots_[at] >> 32 != hash && probe < most_probes) continue;
    const auto number = static_cast<Tape::Index>(slots_[at]);
    ++counts_[number];
    return number;
  }
  slots_[at] = hash << 32 | counts_.size();
  counts_.push_back(1);
  return static_cast<Tape::Index>(slots_[at]);
}

void Outline::survey(const Tape& tape) {
  count_elements(tape);
  sum_up(tape);

  const std::size_t elements = tape.elements().size();
  for (Numbering* const numbers : {&twin_numbers_, &style_numbers_}) {
    numbers->reset(elements);
    numbers->number_of(0);
  }
  twins_.assign(1, {});
  styles_.assign(1, 0);
  regions_.assign(1, 0);
  box_numbers_.assign(elements, 0);
  boxes_.assign(1, {.blocks = {0, static_cast<Index>(tape.blocks().size())}});
  holders_.clear();
  for (const Tape::Block& block : tape.blocks()) holders_.push_back(holder_of(tape, block));

  for (Index index = 1; index < boxes_.size(); ++index) {
    Box& box = boxes_[index];
    const bool is_record = box.region == index && twins_[box.twins].count > 1;
    box.record = is_record ? index : boxes_[box.parent].record;
  }
}

/// What stands between two blocks is counted with the second.
void Outline::count_elements(const Tape& tape) {
  amounts_.assign(tape.blocks().size() + 1, {});
  for (const Tape::Element& element : tape.elements()) {
    const Kind kind = element.node.kind;
    Amounts& amounts = amounts_[element.first_block];
    amounts.links += kind == Kind::anchor;
    amounts.images += kind == Kind::image;
    amounts.headings += is_heading(kind);
    if (kind == Kind::anchor) add_overlap(tape, element, &Amounts::linked);
    if (kind == Kind::strong || kind == Kind::emphasis) {
      add_overlap(tape, element, &Amounts::stressed);
    }
  }
}

void Outline::add_overlap(const Tape& tape, const Tape::Element& element, Index Amounts::* amount) {
  // One that goes on for longer has lost its end tag.
  constexpr Index most_blocks = 16;
  const Index end = std::min(element.end_block, element.first_block + most_blocks);
  for (Index block = element.first_block; block < end; ++block) {
    amounts_[block].*amount += element.overlap(tape.blocks()[block]);
  }
}

void Outline::sum_up(const Tape& tape) {
  constexpr Index shortest_prose = 60;
  sums_.assign(1, {});
  for (std::size_t block = 0; block < tape.blocks().size(); ++block) {
    Amounts& own = amounts_[block];
    own.text = tape.blocks()[block].size();
    own.linked = std::min(own.linked, own.text);
    own.stressed = std::min(own.stressed, own.text);
    own.prose = own.text - own.linked >= shortest_prose ? own.text - own.linked : 0;
    const Amounts sum = sums_.back();
    sums_.push_back({sum.text + own.text, sum.linked + own.linked, sum.prose + own.prose,
                     sum.stressed + own.stressed, sum.links + own.links, sum.images + own.images,
                     sum.headings + own.headings});
  }
}

Outline::Index Outline::holder_of(const Tape& tape, const Tape::Block& block) {
  const std::span<const Tape::Element> elements = tape.elements();
  Index element = block.element;
  while (element != 0 && elements[element].overlap(block) * 2 <= block.size()) {
    element = elements[element].parent;
  }
  for (; element != 0 && box_numbers_[element] == 0; element = elements[element].parent) {
    // Links are counted, and their names add little.
    if (elements[element].node.kind != Kind::anchor) path_.push_back(element);
  }
  Index box = box_numbers_[element];
  for (; !path_.empty(); path_.pop_back()) {
    add_box(tape, path_.back(), box);
    box = box_numbers_[path_.back()] = static_cast<Index>(boxes_.size() - 1);
  }
  return box;
}

void Outline::add_box(const Tape& tape, Index element_index, Index parent_index) {
  const Tape::Element& element = tape.elements()[element_index];
  const Node& node = element.node;
  const auto index = static_cast<Index>(boxes_.size());
  Box& box = boxes_.emplace_back();
  const Box& parent = boxes_[parent_index];
  box.element = element_index;
  box.blocks = {element.first_block, element.end_block};
  box.parent = parent_index;
  box.region = box.blocks.size() > 1 ? index : parent.region;
  box.wider = box.region == index ? wider_than(box) : parent.wider;
  // A little of all text decides, where there is no prose.
  const auto weight = [&](Range range) {
    return 16 * sum(&Amounts::prose, range) + sum(&Amounts::text, range);
  };
  box.is_major = parent.is_major && 2 * weight(box.blocks) >= weight(boxes_[0].blocks);
  box.branch = parent.is_major ? index : parent.branch;
  if (box.region == index || box.branch == index) regions_.push_back(index);
  find_peers(box, node, tape.written(element, "class"_name));
  box.settings = parent.settings | setting_of(node);
  box.depth = parent.depth + 1;
  box.heading_level = is_heading(node.kind)
                          ? static_cast<int>(node.kind) - static_cast<int>(Kind::paragraph)
                          : parent.heading_level;
}

void Outline::find_peers(Box& box, const Node& node, std::string_view classes) {
  const Box& parent = boxes_[box.parent];
  const std::uint64_t name = scrambled(node.key);
  box.style = style_numbers_.number_of(
      scrambled(name + (classes.empty() ? 0 : fingerprint(classes))) + parent.style);
  if (box.style == styles_.size()) {
    styles_.push_back(
        twin_numbers_.number_of(scrambled(name + first_class(classes)) + parent.twins));
    if (styles_.back() == twins_.size()) twins_.push_back({.first_block = box.blocks.first});
  }
  box.twins = styles_[box.style];
  ++twins_[box.twins].count;
}

Outline::Index Outline::wider_than(const Box& region) const {
  constexpr int most_steps = 16;
  const Index text = sum(&Amounts::text, region.blocks);
  Index wider = boxes_[region.parent].region;
  for (int step = 0; step < most_steps && wider != 0; ++step) {
    if (sum(&Amounts::text, boxes_[wider].blocks) >= 2 * text) break;
    wider = boxes_[boxes_[wider].parent].region;
  }
  return wider;
}

}  // namespace escpipe::page
