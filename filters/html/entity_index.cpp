#include "filters/html/entity_index.hpp"

namespace escpipe::html {

EntityIndex::EntityIndex() {
  slots_.fill(empty);
  for (const Entity& entity : entities()) {
    const char* const name = entity.padded_name.data();
    std::size_t slot = first_slot(words_of(name, entity.name_size));
    while (slots_[slot] != empty) slot = (slot + 1) % slots_.size();
    slots_[slot] = static_cast<std::uint16_t>(&entity - entities_);
    if (!entity.name().ends_with(';')) bare_sizes_[pair_slot(name)] |= 1U << entity.name_size;
  }
}

}  // namespace escpipe::html
