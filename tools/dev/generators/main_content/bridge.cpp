// Lets the trainer see pages as the product does, so that the features have one definition.
// bridge.py says what each function gives. A result lasts until the next call.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "filters/page/extract/walkers.hpp"

namespace escpipe::page {
namespace {

struct Bytes {
  const char* data;
  std::size_t size;

  std::string_view view() const { return {data, size}; }
};

/// A page that has been read with a model.
class Reading {
 public:
  Reading(const Model& model, std::string_view html) {
    auto main = std::make_unique<MainContent>(std::make_unique<TextWriter>(LineRules{}), model);
    main_ = main.get();
    walker_ = make_walker(View({.noscript = true}, std::move(main)), {.reads_noscript = true});
    while (!html.empty()) {
      walker_->read(take_slice(html));
      collect();
    }
    walker_->finish();
    collect();
  }

  const Tape& tape() const { return main_->tape(); }
  const std::string& text() const { return text_; }

 private:
  void collect() {
    for (std::string_view piece; !(piece = walker_->take_output()).empty();) text_ += piece;
  }

  std::unique_ptr<Consumer> walker_;
  const MainContent* main_;
  std::string text_;
};

Bytes keep(std::string bytes) {
  static std::string kept;
  kept = std::move(bytes);
  return {kept.data(), kept.size()};
}

/// Calls `take(place, word)` for each word whose weight is part of the block's score.
template <class Take>
void list_words(const Tape& tape, const Features& features, Tape::Index block, const Take& take) {
  const auto list_text = [&](std::string_view text, WordPlace place) {
    for_each_word(text, [&](Word word) { take(place, word); });
  };
  const std::string_view text = tape.text_of(tape.blocks()[block]);
  list_text(text, place_of_words(text));
  while ((block = features.wording().blocks()[block].heading) != Wording::no_heading) {
    const std::string_view heading = tape.text_of(tape.blocks()[block]);
    if (names_a_section(heading)) list_text(heading, in_heading_above);
  }
}

template <class Take>
void list_names(const Tape& tape, const Features& features, Tape::Index block, const Take& take) {
  const Outline& outline = features.outline();
  int steps = 0;
  for (Tape::Index index = outline.holders()[block]; index != 0; ++steps) {
    const Outline::Box& box = outline.boxes()[index];
    const auto take_name = [&](Word name) {
      take(box.is_major ? in_major_box : in_minor_box, name);
      if (steps < 2) take(near_block, name);
    };
    for_each_name_of_style(tape, tape.elements()[box.element], take_name);
    for_each_own_name(tape, tape.elements()[box.element], take_name);
    index = box.parent;
  }
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

Model* new_model(Bytes names, Bytes words, Bytes tests, Bytes leaves) {
  const auto* const first = reinterpret_cast<const Forest::Test*>(tests.data);
  return new Model{Vocabulary(names.view()),
                   Vocabulary(words.view()),
                   {{first, tests.size / sizeof *first}, leaves.view()}};
}

void delete_model(const Model* model) { delete model; }

Bytes main_text(const Model* model, Bytes html) {
  return keep(Reading(*model, html.view()).text());
}

Bytes block_texts(const Model* model, Bytes html) {
  const Reading reading(*model, html.view());
  std::string texts;
  for (const Tape::Block& block : reading.tape().blocks()) {
    texts.append(reading.tape().text_of(block)).push_back('\0');
  }
  return keep(texts);
}

Bytes feature_columns(const Model* model, Bytes html) {
  const Reading reading(*model, html.view());
  Features features;
  features.describe(reading.tape(), *model);
  const Columns& columns = features.columns();
  std::string bytes;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    bytes.append(columns[column], columns[column] + columns.rows());
  }
  return keep(bytes);
}

Bytes words_of_blocks(const Model* model, Bytes html, Bytes blocks, bool of_markup) {
  const Reading reading(*model, html.view());
  Features features;
  features.describe(reading.tape(), *model);
  const std::span chosen(reinterpret_cast<const Tape::Index*>(blocks.data),
                         blocks.size / sizeof(Tape::Index));
  std::string bytes;
  for (std::uint32_t row = 0; row < chosen.size(); ++row) {
    const auto take = [&](std::uint32_t place, Word word) {
      const struct {
        std::uint32_t row;
        std::uint32_t place;
        Word word;
      } entry{row, place, word};
      bytes.append(reinterpret_cast<const char*>(&entry), sizeof entry);
    };
    of_markup ? list_names(reading.tape(), features, chosen[row], take)
              : list_words(reading.tape(), features, chosen[row], take);
  }
  return keep(bytes);
}
}
#pragma GCC visibility pop

}  // namespace escpipe::page
