#include "filters/page/extract/main/features.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "engine/core/ascii.hpp"

namespace escpipe::page {
namespace {

/// Each is from 0 to `Columns::most`.
template <class... Feature>
std::array<std::uint8_t, sizeof...(Feature)> features(Feature... feature) {
  return {static_cast<std::uint8_t>(feature)...};
}

// Each of these makes a feature of a quantity.

/// Eight steps for each doubling.
int magnitude(std::uint32_t amount) {
  const auto exponent = std::bit_cast<std::int32_t>(static_cast<float>(amount + 1)) >> 20;
  return std::min(exponent - 127 * 8, Columns::most);
}
int share(std::uint32_t part, std::uint32_t whole) {
  return static_cast<int>(
      std::min<std::uint32_t>(part * Columns::most / std::max(whole, 1U), Columns::most));
}
int centred(int amount) { return std::clamp(64 + amount, 0, Columns::most); }
int capped(std::uint32_t count) {
  return static_cast<int>(std::min<std::uint32_t>(count, Columns::most));
}

/// How a text ends, in an order that makes neighbours alike.
enum Ending : std::uint8_t { cut_off, mark, digit, letter, colon, question, cry, closer, stop };

constexpr std::array<Ending, 128> endings_of_ascii = [] {
  std::array<Ending, 128> endings{};
  for (std::uint8_t byte = 0; byte < 128; ++byte) {
    endings[byte] = ascii::is_digit(byte) ? digit : ascii::is_letter(byte) ? letter : mark;
  }
  endings[']'] = cut_off;
  endings[':'] = colon;
  endings['?'] = question;
  endings['!'] = cry;
  endings['"'] = endings[')'] = closer;
  endings['.'] = stop;
  return endings;
}();

Ending ending_of(std::string_view text) {
  text.remove_suffix(text.size() > 1 && text.back() == ' ' ? 1 : 0);
  const auto last = static_cast<std::uint8_t>(text.back());
  if (last < 0x80) return text.ends_with("...") ? cut_off : endings_of_ascii[last];
  if (text.ends_with("…")) return cut_off;
  if (text.ends_with("。") || text.ends_with("।")) return stop;
  if (text.ends_with("”") || text.ends_with("“") || text.ends_with("」")) return closer;
  if (text.ends_with("！")) return cry;
  if (text.ends_with("？")) return question;
  if (text.ends_with("：")) return colon;
  return text.ends_with("»") || text.ends_with("→") || text.ends_with("›") ? mark : letter;
}

}  // namespace

void Features::describe(const Tape& tape, const Model& model) {
  outline_.survey(tape);
  wording_.read(tape, outline_, model);
  columns_.reset(outline_.size());
  describe_as_neighbour(tape);
  describe_place();
  describe_regions();
  describe_peers();
  describe_landmarks();
}

/// The trees may ask for these of the blocks beside one, too.
void Features::describe_as_neighbour(const Tape& tape) {
  columns_.add([&](Index block) {
    const Amounts& amounts = outline_.of(block);
    const Box& box = outline_.box_of(block);
    const Wording::OfBox& names = wording_.boxes()[outline_.holders()[block]];
    return features(magnitude(amounts.text), share(amounts.linked, amounts.text),
                    centred(wording_.blocks()[block].score / 2),
                    ending_of(tape.text_of(tape.blocks()[block])), capped(amounts.images),
                    box.heading_level,
                    centred((names.all + names.near + wording_.boxes()[box.parent].near) / 2));
  });
}

void Features::describe_place() {
  columns_.add([&](Index block) {
    const Amounts& amounts = outline_.of(block);
    const Wording::OfBlock& words = wording_.blocks()[block];
    const Index prose_before = outline_.before(block).prose;
    const bool has_heading = words.heading != Wording::no_heading;
    return features(2 * amounts.stressed > amounts.text, capped(amounts.links),
                    words.is_first_copy ? capped(wording_.copies().count(words.copies)) : 0,
                    share(prose_before, outline_.whole().prose), magnitude(prose_before),
                    centred(has_heading ? wording_.blocks()[words.heading].heading_score / 2 : 0));
  });
  columns_.add([&](Index block) {
    const Box& box = outline_.box_of(block);
    const auto in = [&](Outline::Setting setting) { return (box.settings & setting) != 0; };
    return features(capped(box.depth), in(Outline::main) + 2 * in(Outline::article),
                    in(Outline::margin), in(Outline::figure), in(Outline::control),
                    in(Outline::list) + 2 * in(Outline::table));
  });
}

void Features::describe_regions() {
  // Sums before each block.
  numbers_.resize(outline_.size() + 1);
  others_.resize(outline_.size() + 1);
  numbers_[0] = others_[0] = 0;
  for (Index block = 0; block < outline_.size(); ++block) {
    const Wording::OfBlock& words = wording_.blocks()[block];
    const Index has_copies = wording_.copies().count(words.copies) > 1;
    numbers_[block + 1] = numbers_[block] + centred(words.score / 2);
    others_[block + 1] = others_[block] + has_copies * outline_.of(block).text;
  }

  const std::span<const Box> boxes = outline_.boxes();
  groups_.resize(boxes.size());
  for (const Index index : outline_.regions()) {
    const Range range = boxes[index].blocks;
    const Index text = outline_.sum(&Amounts::text, range);
    const Index blocks = std::max(range.size(), 1U);
    groups_[index] = features(magnitude(text), share(outline_.sum(&Amounts::linked, range), text),
                              centred(magnitude(text) - magnitude(blocks) - 32),
                              share(outline_.sum(&Amounts::images, range), 2 * blocks),
                              share(outline_.sum(&Amounts::headings, range), blocks),
                              capped((numbers_[range.end] - numbers_[range.first]) / blocks),
                              share(others_[range.end] - others_[range.first], text),
                              centred(wording_.boxes()[index].own));
  }
  for (const auto around : {&Box::region, &Box::wider, &Box::branch, &Box::record}) {
    columns_.add([&](Index block) { return groups_[outline_.box_of(block).*around]; });
  }
}

/// What is styled alike is mostly kept or dropped together.
void Features::describe_peers() {
  const std::span<const Box> boxes = outline_.boxes();
  peers_.assign(outline_.twins().size(), {});
  for (Index block = 0; block < outline_.size(); ++block) {
    Peers& peers = peers_[outline_.box_of(block).twins];
    peers.text += outline_.of(block).text;
    peers.linked += outline_.of(block).linked;
    ++peers.blocks;
  }
  columns_.add([&](Index block) {
    const Box& box = outline_.box_of(block);
    const Peers& peers = peers_[box.twins];
    const Box& record = boxes[box.record];
    const Outline::Twins& records = outline_.twins()[record.twins];
    return features(
        share(peers.text, outline_.whole().text), share(peers.linked, peers.text),
        magnitude(peers.blocks), centred(magnitude(peers.text) - magnitude(peers.blocks) - 32),
        share(outline_.sum(&Amounts::prose, record.blocks), outline_.whole().prose),
        magnitude(records.count), magnitude(outline_.before(records.first_block).prose));
  });
}

void Features::describe_landmarks() {
  const Range title = find_headline();
  const Index fullest = fullest_region();
  const Range body = outline_.boxes()[fullest].blocks;
  const Amounts& whole = outline_.whole();
  const Index between =
      outline_.sum(&Amounts::prose, {std::min(title.first, body.first), body.first});
  const int gap = centred(body.first > title.first ? magnitude(between) / 2 : -1);

  // The worst sign that the content has ended, between the headline and the block.
  int lowest = 0;
  columns_.add([&](Index block) {
    const Box& box = outline_.box_of(block);
    const bool counts = block > title.first && box.heading_level > 0;
    lowest = std::min(lowest, counts ? wording_.blocks()[block].heading_score : 0);
    return features(share(numbers_[box.region] / 16, numbers_[fullest] / 16), centred(lowest / 2));
  });
  for (const int feature : {gap, magnitude(whole.prose) / 4, share(whole.prose, whole.text) / 4,
                            static_cast<int>(wording_.genre())}) {
    columns_.add_constant(feature);
  }

  const auto summary = std::ranges::find(wording_.blocks(), true, &Wording::OfBlock::is_summary);
  const auto at = static_cast<Index>(summary - wording_.blocks().begin());
  add_way_to(title);
  add_way_to(body);
  add_way_to(at < outline_.size() ? Range{at, at + 1} : title);
}

/// The block that is most like the title, and most like a heading.
Range Features::find_headline() {
  Index best = 0;
  int best_merit = 0;
  for (Index block = 0; block < outline_.size(); ++block) {
    const Wording::OfBlock& words = wording_.blocks()[block];
    const Box& box = outline_.box_of(block);
    const Amounts& amounts = outline_.of(block);
    int merit = share(2 * words.words_of_title, words.words + wording_.title_words());
    merit += 25 * (box.heading_level > 0) + 35 * (box.heading_level == 1);
    merit -= 20 * (2 * amounts.linked > amounts.text) + 60 * (amounts.text > 250);
    merit -= 30 * ((box.settings & Outline::margin) != 0);
    if (merit > best_merit) {
      best_merit = merit;
      best = block;
    }
  }
  const int level = outline_.box_of(best).heading_level;
  const bool is_sure = level == 1 ? best_merit >= 60 : level > 1 && best_merit >= 85;
  headline_ = is_sure ? std::optional(best) : std::nullopt;
  return {best, best + 1};
}

/// The one that holds the most prose itself, or in its children. Leaves that in `numbers_`.
Features::Index Features::fullest_region() {
  const std::span<const Box> boxes = outline_.boxes();
  numbers_.assign(boxes.size(), 0);
  for (Index block = 0; block < outline_.size(); ++block) {
    if (outline_.of(block).prose == 0) continue;
    const Index region = outline_.box_of(block).region;
    const int names = wording_.boxes()[outline_.holders()[block]].minor;
    const Index prose = outline_.of(block).prose * std::clamp(names / 4 + 12, 1, 16) / 16;
    numbers_[region] += 2 * prose;
    if (region != 0) numbers_[boxes[boxes[region].parent].region] += prose;
  }
  return std::ranges::max(outline_.regions(), {}, [&](Index region) { return numbers_[region]; });
}

/// On which side of it a block is and how far; how much more the least region that has both holds,
/// and how many steps outwards that is.
void Features::add_way_to(Range landmark) {
  const std::span<const Box> boxes = outline_.boxes();
  const Index own = outline_.sum(&Amounts::text, landmark);
  Range done{landmark.first, landmark.first};
  int steps = 0;
  groups_.resize(std::max<std::size_t>(groups_.size(), outline_.size()));
  for (Index index = outline_.box_of(landmark.first).region; done.size() < outline_.size();
       index = boxes[boxes[index].parent].region) {
    const Range range = boxes[index].blocks;
    if (!range.has(landmark) || !range.has(done) || range.size() == done.size()) continue;
    const Group way = {static_cast<std::uint8_t>(
                           share(outline_.sum(&Amounts::text, range) - own, outline_.whole().text)),
                       static_cast<std::uint8_t>(capped(steps++))};
    std::fill(groups_.begin() + range.first, groups_.begin() + done.first, way);
    std::fill(groups_.begin() + done.end, groups_.begin() + range.end, way);
    done = range;
  }
  columns_.add([&](Index block) {
    const auto distance = [&](Index Amounts::* amount) {
      if (block < landmark.first) {
        return 62 - magnitude(outline_.sum(amount, {block + 1, landmark.first})) * 62 / 128;
      }
      return block < landmark.end ? 63
                                  : 64 + magnitude(outline_.sum(amount, {landmark.end, block})) / 2;
    };
    return features(distance(&Amounts::text), distance(&Amounts::linked), groups_[block][0],
                    groups_[block][1]);
  });
}

}  // namespace escpipe::page
