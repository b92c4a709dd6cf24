#include "filters/charset/recoder.hpp"

namespace escpipe::charset {

Recoder::Recoder(const Charset& from, const Charset& to, Dialect dialect)
    : stream_(make_decoder(from, dialect)),
      encoder_(make_encoder(to, dialect)),
      to_utf8_(to.is_utf8()),
      stateless_(from.kind != Charset::Kind::iso_2022_jp && to.kind != Charset::Kind::iso_2022_jp),
      ascii_compatible_(from.is_ascii_compatible() && to.is_ascii_compatible()) {}

void Recoder::reset() {
  stream_.reset();
  encoder_->unshift();
}

Progress Recoder::convert(std::string_view bytes, char* out) {
  return to_utf8_ ? stream_.decoder().convert(bytes, out) : convert_each(bytes, out);
}

Progress Recoder::convert_each(std::string_view bytes, char* const out) {
  std::string_view rest = bytes;
  char* next = out;
  while (!rest.empty()) {
    if (ascii_compatible_ && ascii::is_ascii(rest.front())) {
      const std::size_t size = ascii_.copy(rest, next);
      rest.remove_prefix(size);
      next += size;
      continue;
    }
    const Character character = stream_.decoder().read(rest, false);
    if (character.kind != Character::valid || character.combining != 0) break;
    const ShortText encoded = encoder_->write(character.code_point);
    if (encoded.empty()) break;
    next = encoded.store(next);
    rest.remove_prefix(character.length);
  }
  return {bytes.size() - rest.size(), static_cast<std::size_t>(next - out)};
}

}  // namespace escpipe::charset
