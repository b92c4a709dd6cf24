#include "filters/charset/recoder.hpp"

#include <array>

#include "filters/charset/adapters.hpp"

namespace escpipe::charset {

Recoder::Recoder(const Charset& from, const Charset& to, Dialect dialect)
    : stream_(from, dialect), encoder_(make_encoder(to, dialect)), from_(&from), to_(&to) {}

void Recoder::reset() {
  stream_.reset();
  encoder_->unshift();
}

Progress Recoder::convert(std::string_view bytes, char* out) {
  if (to_->is_utf8()) return stream_.decoder().convert(bytes, out);
  if (from_->is_utf8()) return encoder_->convert(bytes, out);
  Progress total = from_->has_state() || to_->has_state() ? Progress{} : convert_blocks(bytes, out);
  total += convert_characters(bytes.substr(total.consumed), out + total.produced);
  return total;
}

// By way of UTF-8. A block with an unmappable character is left whole, since nothing tells where in
// `bytes` that character was.
Progress Recoder::convert_blocks(std::string_view bytes, char* out) {
  constexpr std::size_t block_size = 1024;
  return convert_each(bytes, out, [&](std::string_view rest, char* to) {
    std::array<char, Decoder::growth * block_size + 32> utf8;
    const Progress read = stream_.decoder().convert(rest.substr(0, block_size), utf8.data());
    const Progress written = encoder_->convert({utf8.data(), read.produced}, to);
    return written.consumed == read.produced ? Progress{read.consumed, written.produced}
                                             : Progress{};
  });
}

Progress Recoder::convert_characters(std::string_view bytes, char* out) {
  return convert_each(bytes, out, [&](std::string_view rest, char* to) -> Progress {
    const Character character = stream_.decoder().read(rest, false);
    if (character.kind == Character::shift) return {character.length, 0};
    if (character.kind != Character::valid || character.combining != 0) return {};
    const ShortText encoded = encoder_->write(character.code_point);
    encoded.store(to);
    return {encoded.empty() ? std::size_t{0} : character.length, encoded.size()};
  });
}

}  // namespace escpipe::charset
