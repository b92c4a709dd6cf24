#include "filters/page/extract/main/outline.hpp"

#include <algorithm>
#include <bit>

#include "filters/page/extract/main/words.hpp"

namespace escpipe::page {
namespace {

std::uint16_t setting_of(const Node& node) {
  switch (node.key) {
    case "article"_name.key(): return Outline::article;
    case "main"_name.key(): return Outline::main;
    case "nav"_name.key(): return Outline::navigation;
    case "header"_name.key(): return Outline::header;
    case "footer"_name.key(): return Outline::footer;
    case "aside"_name.key(): return Outline::aside;
    case "form"_name.key(): return Outline::form;
    case "table"_name.key(): return Outline::table;
    case "li"_name.key():
    case "dl"_name.key(): return Outline::list;
    case "figure"_name.key(): return Outline::figure;
    case "blockquote"_name.key(): return Outline::quote;
    case "pre"_name.key():
    case "code"_name.key(): return Outline::code;
    case "button"_name.key():
    case "label"_name.key():
    case "select"_name.key():
    case "textarea"_name.key(): return Outline::control;
    case "noscript"_name.key(): return Outline::noscript;
    case "p"_name.key(): return Outline::paragraph;
    default: return 0;
  }
}

bool is_control(const Node& node) {
  return node.gap == Gap::space || node.nesting == Nesting::select || node.is("textarea"_name);
}

bool hides(std::uint64_t attribute, std::string_view value) {
  if (attribute == "style"_name.key()) {
    return value.find("display:none") != value.npos || value.find("display: none") != value.npos;
  }
  return attribute == "hidden"_name.key() ||
         (attribute == "aria-hidden"_name.key() && value == "true");
}

/// `comment` of `comment-17 odd`.
Word first_class(std::string_view classes) {
  const Window window(classes.substr(0, sizeof(Word)));
  return window.word(0, ~window.between('A', 'z'));
}

}  // namespace

void Numbering::reset(std::size_t most_keys) {
  slots_.assign(std::bit_ceil(2 * most_keys + 1), {});
  counts_.clear();
}

Tape::Index Numbering::number_of(std::uint64_t key) {
  const auto hash = static_cast<std::uint32_t>(scrambled(key ^ key >> 32) >> 32 | 1);
  // Keys that are made to collide are taken for one, so that time stays linear.
  constexpr int most_probes = 32;
  std::size_t at = hash * slots_.size() >> 32;
  for (int probe = 0; probe < most_probes && slots_[at].hash != hash; ++probe) {
    if (slots_[at].hash == 0) {
      slots_[at] = {hash, static_cast<Tape::Index>(counts_.size())};
      counts_.push_back(0);
      break;
    }
    if (probe + 1 < most_probes) at = (at + 1) & (slots_.size() - 1);
  }
  ++counts_[slots_[at].number];
  return slots_[at].number;
}

void Outline::survey(const Tape& tape) {
  count_elements(tape);
  sum_up(tape);

  const std::size_t elements = tape.elements().size();
  twins_.reset(elements);
  styles_.reset(elements);
  box_numbers_.assign(elements, 0);
  boxes_.assign(1, {.blocks = {0, static_cast<Index>(tape.blocks().size())},
                    .twins = twins_.number_of(0),
                    .style = styles_.number_of(0)});
  holders_.clear();
  for (const Tape::Block& block : tape.blocks()) holders_.push_back(holder_of(tape, block));

  for (Index index = 1; index < boxes_.size(); ++index) {
    Box& box = boxes_[index];
    const bool is_record = box.region == index && twins_.count(box.twins) > 1;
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
    amounts.controls += is_control(element.node);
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
                     sum.controls + own.controls, sum.headings + own.headings});
  }
}

Outline::Index Outline::holder_of(const Tape& tape, const Tape::Block& block) {
  const std::span<const Tape::Element> elements = tape.elements();
  Index element = block.element;
  while (element != 0 && elements[element].overlap(block) * 2 <= block.size()) {
    element = elements[element].parent;
  }
  for (; element != 0 && box_numbers_[element] == 0; element = elements[element].parent) {
    path_.push_back(element);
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
  std::uint16_t settings = setting_of(node);
  Word first = 0;
  Word classes = 0;
  for (const Tape::KeptAttribute& attribute : tape.attributes_of(element)) {
    const std::string_view value = tape.written(attribute);
    if (attribute.key != "class"_name.key()) {
      settings |= hides(attribute.key, value) ? hidden : 0;
    } else if (!value.empty()) {
      first = first_class(value);
      classes = fingerprint(value);
    }
  }

  const auto index = static_cast<Index>(boxes_.size());
  Box& box = boxes_.emplace_back();
  const Box& parent = boxes_[parent_index];
  box.element = element_index;
  box.blocks = {element.first_block, element.end_block};
  box.parent = parent_index;
  box.region = box.blocks.size() > 1 ? index : parent.region;
  if (box.region == index) box.wider = wider_than(box);
  // A little of all text decides, where there is no prose.
  const auto weight = [&](Range range) {
    return 16 * sum(&Amounts::prose, range) + sum(&Amounts::text, range);
  };
  box.is_major = parent.is_major && 2 * weight(box.blocks) >= weight(boxes_[0].blocks);
  box.branch = parent.is_major ? index : parent.branch;
  box.twins = twins_.number_of(scrambled(scrambled(node.key) + first) + parent.twins);
  box.style = styles_.number_of(scrambled(scrambled(node.key) + classes) + parent.style);
  box.settings = parent.settings | settings;
  box.minor_settings = box.is_major ? 0 : parent.minor_settings | settings;
  box.depth = parent.depth + 1;
  box.heading_level = is_heading(node.kind)
                          ? static_cast<int>(node.kind) - static_cast<int>(Kind::paragraph)
                          : parent.heading_level;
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
