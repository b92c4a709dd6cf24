#include "filters/page/extract/main/model.hpp"

namespace escpipe::page {
namespace generated {
#include "filters/page/extract/main/model.inc"
}  // namespace generated

const Model& Model::trained() {
  // The key of a long element name may have a NUL in it.
  static const Model model{Vocabulary({generated::names, sizeof generated::names - 1}),
                           Vocabulary({generated::words, sizeof generated::words - 1}),
                           {generated::tests, generated::leaves}};
  return model;
}

/// Of two words that want one slot the later gets it, so the weightiest come last.
Vocabulary::Vocabulary(std::string_view table) : slots_(1 + (std::size_t{1} << bits)) {
  while (!table.empty()) {
    Weights weights;
    for (std::size_t place = 0; place < weights.size(); ++place) {
      weights[place] = static_cast<std::int8_t>(table[place] - 'O');
    }
    table.remove_prefix(weights.size());
    Word word = 0;
    const std::string_view spelled = table.substr(0, table.find(' '));
    spelled.copy(reinterpret_cast<char*>(&word), sizeof word);
    table.remove_prefix(spelled.size() + 1);
    slots_[place_of(word)] = {weights, check_of(word)};
  }
}

}  // namespace escpipe::page
