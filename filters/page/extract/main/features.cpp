// The features of the first round.
#include "filters/page/extract/main/features.hpp"

namespace escpipe::page {
namespace {

/// In an order that makes neighbours alike.
int ending_of(std::string_view text) {
  if (text.size() > 1 && text.back() == ' ') text.remove_suffix(1);
  if (text.ends_with("...") || text.ends_with("…") || text.ends_with("]")) return 0;
  switch (text.back()) {
    case ':': return 4;
    case '?': return 5;
    case '!': return 6;
    case '"':
    case ')': return 7;
    case '.': return 8;
    default: break;
  }
  if (ascii::is_ascii(text.back())) {
    return ascii::is_digit(text.back()) ? 2 : ascii::is_letter(text.back()) ? 3 : 1;
  }
  if (text.ends_with("。") || text.ends_with("।")) return 8;
  if (text.ends_with("”") || text.ends_with("“") || text.ends_with("」")) return 7;
  if (text.ends_with("！")) return 6;
  if (text.ends_with("？")) return 5;
  if (text.ends_with("：")) return 4;
  return text.ends_with("»") || text.ends_with("→") || text.ends_with("›") ? 1 : 3;
}

}  // namespace

void Features::describe(const Tape& tape, const Model& model) {
  outline_.survey(tape);
  wording_.read(tape, outline_, model);
  columns_.reset(outline_.size());
  describe_as_neighbour(tape);
  describe_text();
  describe_markup();
  describe_regions();
  describe_peers();
  describe_landmarks();
  describe_page();
  first_round_size_ = columns_.size();
}

/// The trees may ask for these of the blocks beside one, too.
void Features::describe_as_neighbour(const Tape& tape) {
  const Amounts* const of = &outline_.of(0);
  const Wording::OfBlock* const words = wording_.blocks().data();
  columns_.add([=](Index i) { return magnitude(of[i].text); });
  columns_.add([=](Index i) { return share(of[i].linked, of[i].text); });
  columns_.add([=](Index i) { return centred(words[i].score / 2); });
  columns_.add([&](Index i) { return ending_of(tape.text_of(tape.blocks()[i])); });
  columns_.add([=](Index i) { return capped(of[i].images); });
  columns_.add([=](Index i) { return capped(of[i].controls); });
  columns_.add([&](Index i) { return outline_.box_of(i).heading_level; });
  columns_.add([&](Index i) {
    const Wording::OfBox& names = wording_.boxes()[outline_.holders()[i]];
    return centred((names.minor + names.major + names.near) / 2);
  });
}

void Features::describe_text() {
  const Amounts* const of = &outline_.of(0);
  const Amounts* const before = &outline_.before(0);
  const Amounts whole = outline_.whole();
  const Wording::OfBlock* const words = wording_.blocks().data();
  columns_.add([=](Index i) { return share(of[i].stressed, of[i].text); });
  columns_.add([=](Index i) { return capped(of[i].links); });
  columns_.add([=](Index i) { return share(words[i].digits, words[i].bytes); });
  columns_.add([=](Index i) { return share(words[i].marks, words[i].bytes); });
  columns_.add([=](Index i) { return share(words[i].capitals, words[i].bytes); });
  columns_.add([=](Index i) { return share(words[i].words, words[i].bytes); });
  columns_.add([=](Index i) { return share(words[i].words_of_title, words[i].words + 1); });
  columns_.add([=](Index i) { return capped(words[i].pairs_of_description); });
  columns_.add([&](Index i) { return capped(wording_.copies().count(words[i].copies)); });
  columns_.add([=](Index i) { return words[i].is_first_copy; });
  columns_.add([=](Index i) { return share(before[i].text, whole.text); });
  columns_.add([=](Index i) { return share(before[i].prose, whole.prose); });
  columns_.add([=](Index i) { return magnitude(before[i].prose); });
  columns_.add([=](Index i) { return magnitude(whole.prose - before[i + 1].prose); });
  columns_.add([=](Index i) {
    const Index heading = words[i].heading;
    return centred(heading == Wording::no_heading ? 0 : words[heading].heading_score / 2);
  });
  columns_.add([=](Index i) {
    return words[i].heading == Wording::no_heading ? Columns::most : capped(i - words[i].heading);
  });
  columns_.add([=](Index i) {
    const Index heading = words[i].heading;
    return heading == Wording::no_heading ? 0 : share(of[heading].linked, of[heading].text);
  });
}

void Features::describe_markup() {
  const Index* const holders = outline_.holders().data();
  const Box* const boxes = outline_.boxes().data();
  const Wording::OfBox* const names = wording_.boxes().data();
  columns_.add([=](Index i) { return centred(names[holders[i]].minor / 2); });
  columns_.add([=](Index i) { return centred(names[holders[i]].major / 2); });
  columns_.add([=](Index i) { return centred(names[holders[i]].near); });
  columns_.add([=](Index i) { return centred(names[holders[i]].lowest); });
  columns_.add([=](Index i) { return centred(names[holders[i]].highest); });
  columns_.add([=](Index i) { return capped(boxes[holders[i]].depth); });
  columns_.add([=](Index i) { return magnitude(boxes[holders[i]].blocks.size()); });
  columns_.add([=](Index i) {
    return capped(boxes[holders[i]].depth - boxes[boxes[holders[i]].branch].depth);
  });
  columns_.add([=](Index i) {
    return capped(boxes[holders[i]].depth - boxes[boxes[holders[i]].region].depth);
  });
  for (unsigned setting = 1; setting <= Outline::paragraph; setting *= 2) {
    columns_.add([=](Index i) {
      const Box& box = boxes[holders[i]];
      return ((box.settings & setting) != 0) + ((box.minor_settings & setting) != 0);
    });
  }
}

void Features::describe_regions() {
  const std::span<const Box> boxes = outline_.boxes();
  for (std::vector<Index>& circle : circles_) circle.resize(outline_.size());
  // Sums before each block.
  numbers_.assign(1, 0);
  others_.assign(1, 0);
  for (Index block = 0; block < outline_.size(); ++block) {
    const Box& box = outline_.box_of(block);
    circles_[nearest][block] = box.region;
    circles_[wider][block] = boxes[box.region].wider;
    circles_[widest][block] = boxes[boxes[box.region].wider].wider;
    circles_[branch][block] = box.branch;
    circles_[record][block] = box.record;
    const Wording::OfBlock& words = wording_.blocks()[block];
    numbers_.push_back(numbers_.back() + centred(words.score / 2));
    const bool has_copies = wording_.copies().count(words.copies) > 1;
    others_.push_back(others_.back() + has_copies * outline_.of(block).text);
  }

  add_for_circles<12>({nearest, wider, widest, branch, record}, [&](Index index, const Box& box) {
    const Range range = box.blocks;
    const Index text = outline_.sum(&Amounts::text, range);
    const Index prose = outline_.sum(&Amounts::prose, range);
    const Index blocks = std::max(range.size(), 1U);
    return std::array{magnitude(text),
                      share(prose, outline_.whole().prose),
                      share(outline_.sum(&Amounts::linked, range), text),
                      magnitude(blocks),
                      centred(magnitude(text) - magnitude(blocks) - 32),
                      share(prose, text),
                      share(outline_.sum(&Amounts::images, range), 2 * blocks),
                      share(outline_.sum(&Amounts::headings, range), blocks),
                      capped(outline_.sum(&Amounts::controls, range)),
                      capped((numbers_[range.end] - numbers_[range.first]) / blocks),
                      share(others_[range.end] - others_[range.first], text),
                      centred(wording_.boxes()[index].own)};
  });
  for (const Circle circle : {nearest, wider, branch}) {
    const auto range_of = [&, box_of = circles_[circle].data()](Index i) {
      return boxes[box_of[i]].blocks;
    };
    const Amounts* const before = &outline_.before(0);
    columns_.add([=](Index i) {
      return magnitude(before[i].text - before[std::min(range_of(i).first, i)].text);
    });
    columns_.add([=](Index i) {
      return magnitude(before[std::max(range_of(i).end, i + 1)].text - before[i + 1].text);
    });
  }
}

/// What is styled alike is mostly kept or dropped together.
void Features::describe_peers() {
  const std::span<const Box> boxes = outline_.boxes();
  const Amounts whole = outline_.whole();
  const auto sum_by = [&](Index Box::* group, const Numbering& numbering) {
    numbers_.assign(3 * numbering.size(), 0);
    for (Index block = 0; block < outline_.size(); ++block) {
      Index* const sums = &numbers_[3 * (outline_.box_of(block).*group)];
      sums[0] += outline_.of(block).text;
      sums[1] += outline_.of(block).linked;
      ++sums[2];
    }
    const auto sums = [&](Index i) { return &numbers_[3 * (outline_.box_of(i).*group)]; };
    columns_.add([&](Index i) { return share(sums(i)[0], whole.text); });
    columns_.add([&](Index i) { return share(sums(i)[1], sums(i)[0]); });
    columns_.add([&](Index i) { return magnitude(sums(i)[2]); });
    columns_.add([&](Index i) { return magnitude(sums(i)[0] / sums(i)[2]); });
  };
  sum_by(&Box::style, outline_.styles());
  sum_by(&Box::twins, outline_.twins());

  // For each kind of record, the text of all, and the first.
  numbers_.assign(outline_.twins().size(), 0);
  others_.assign(outline_.twins().size(), 0);
  for (auto index = static_cast<Index>(boxes.size()); index-- > 0;) {
    if (boxes[index].record != index) continue;
    numbers_[boxes[index].twins] += outline_.sum(&Amounts::text, boxes[index].blocks);
    others_[boxes[index].twins] = index;
  }
  const Index* const records = circles_[record].data();
  const auto kind = [&](Index i) { return boxes[records[i]].twins; };
  columns_.add([&](Index i) { return magnitude(outline_.twins().count(kind(i))); });
  columns_.add([&](Index i) { return share(numbers_[kind(i)], whole.text); });
  columns_.add([&](Index i) { return others_[kind(i)] == records[i]; });
  columns_.add([&](Index i) {
    return magnitude(outline_.before(boxes[others_[kind(i)]].blocks.first).prose);
  });
}

void Features::describe_landmarks() {
  const Range title = find_headline();
  add_way_to(title);
  const Range fullest = fullest_region();
  const Index most = *std::ranges::max_element(numbers_);
  columns_.add([&](Index i) { return share(numbers_[circles_[nearest][i]] / 16, most / 16); });
  add_way_to(fullest);

  const auto summary =
      std::ranges::max_element(wording_.blocks(), {}, &Wording::OfBlock::pairs_of_description);
  const auto at = static_cast<Index>(summary - wording_.blocks().begin());
  add_way_to(summary->pairs_of_description < 4 ? title : Range{at, at + 1});

  // The worst sign that the content has ended, between the headline and the block.
  int lowest = 0;
  columns_.add([&](Index i) {
    if (i > title.first && outline_.box_of(i).heading_level > 0) {
      lowest = std::min(lowest, wording_.blocks()[i].heading_score);
    }
    return centred(lowest / 2);
  });
  columns_.add([&](Index) {
    return centred(fullest.first > title.first
                       ? magnitude(outline_.sum(&Amounts::prose, {title.first, fullest.first})) / 2
                       : -1);
  });
}

/// The block that is most like the title, and most like a heading.
Range Features::find_headline() {
  Index best = 0;
  int best_merit = 0;
  for (Index block = 0; block < outline_.size(); ++block) {
    const Wording::OfBlock& words = wording_.blocks()[block];
    const Box& box = outline_.box_of(block);
    const Amounts& amounts = outline_.of(block);
    if (words.words_of_title == 0 && box.heading_level != 1) continue;
    int merit = share(2 * words.words_of_title, words.words + wording_.title_words());
    merit += box.heading_level == 1 ? 60 : box.heading_level > 0 ? 25 : 0;
    merit -= 2 * amounts.linked > amounts.text ? 20 : 0;
    merit -= amounts.text > 250 ? 60 : 0;
    merit -= (box.settings & (Outline::navigation | Outline::footer | Outline::hidden)) ? 30 : 0;
    if (merit > best_merit) {
      best_merit = merit;
      best = block;
    }
  }
  headline_ = best_merit >= 85 && outline_.box_of(best).heading_level > 0 ? std::optional(best)
                                                                          : std::nullopt;
  return {best, best + 1};
}

/// The one that holds the most prose itself, or in its children. Leaves that in `numbers_`.
Range Features::fullest_region() {
  const std::span<const Box> boxes = outline_.boxes();
  numbers_.assign(boxes.size(), 0);
  for (Index block = 0; block < outline_.size(); ++block) {
    const Index region = circles_[nearest][block];
    const int names = wording_.boxes()[outline_.holders()[block]].minor;
    const Index prose = outline_.of(block).prose * std::clamp(names / 4 + 12, 1, 16) / 16;
    numbers_[region] += 2 * prose;
    if (region != 0) numbers_[boxes[boxes[region].parent].region] += prose;
  }
  return boxes[std::ranges::max_element(numbers_) - numbers_.begin()].blocks;
}

/// On which side of it a block is and how far, and how much more the box that has both holds.
void Features::add_way_to(Range landmark) {
  const Amounts* const before = &outline_.before(0);
  const auto way = [=](Index Amounts::* amount, Index i) {
    if (i < landmark.first) {
      return 62 - magnitude(before[landmark.first].*amount - before[i + 1].*amount) * 62 / 128;
    }
    if (i < landmark.end) return 63;
    return 64 + magnitude(before[i].*amount - before[landmark.end].*amount) / 2;
  };
  columns_.add([=](Index i) { return way(&Amounts::text, i); });
  columns_.add([=](Index i) { return way(&Amounts::linked, i); });

  const std::span<const Box> boxes = outline_.boxes();
  bytes_.resize(2 * boxes.size());
  std::uint8_t* const excess = bytes_.data();
  std::uint8_t* const depth = excess + boxes.size();
  const Index own = outline_.sum(&Amounts::text, landmark);
  int deepest = 0;
  for (Index index = 0; index < boxes.size(); ++index) {
    const Box& box = boxes[index];
    if (box.blocks.has(landmark)) {
      excess[index] = share(outline_.sum(&Amounts::text, box.blocks) - own, outline_.whole().text);
      depth[index] = deepest = capped(depth[box.parent] * (index > 0) +
                                      (box.blocks.size() < boxes[box.parent].blocks.size()));
    } else {
      excess[index] = excess[box.parent];
      depth[index] = depth[box.parent];
    }
  }
  const Index* const holders = outline_.holders().data();
  columns_.add([=](Index i) { return excess[holders[i]]; });
  columns_.add([=](Index i) { return std::max(deepest - depth[holders[i]], 0); });
}

void Features::describe_page() {
  const Amounts whole = outline_.whole();
  unsigned settings = 0;
  for (const Box& box : outline_.boxes()) settings |= box.settings;
  for (const int feature : {magnitude(whole.prose) / 4, share(whole.prose, whole.text) / 4,
                            static_cast<int>(wording_.genre()),
                            static_cast<int>(settings & (Outline::article | Outline::main))}) {
    columns_.add([=](Index) { return feature; });
  }
}

}  // namespace escpipe::page
