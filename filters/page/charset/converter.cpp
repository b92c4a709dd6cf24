#include "filters/page/charset/converter.hpp"

#include <algorithm>

namespace escpipe::page {

using charset::Character;

void Converter::start(const charset::Charset& charset) {
  stream_ = charset::CharacterStream(charset);
  from_utf8_ = charset.is_utf8();
  offset_ = invalid_characters_ = kernel_resumes_ = 0;
}

std::string_view Converter::convert(std::string_view& bytes) {
  if (from_utf8_ && stream_.held() == 0) {
    const std::size_t valid = validator_.valid_prefix(bytes.substr(0, max_slice));
    // Where errors are dense, a slice for each would cost more than a copy.
    if (valid >= std::min(bytes.size(), kernel_overrun)) {
      offset_ += valid;
      return take_slice(bytes, valid);
    }
  }
  std::string_view rest =
      take_slice(bytes, max_slice / charset::Decoder::growth - Character::max_length);
  while (!rest.empty() && !stopped()) {
    if (stream_.held() == 0 && offset_ >= kernel_resumes_) {
      const Progress progress = stream_.decoder().convert(rest, output_.end());
      output_.set_end(output_.end() + progress.produced);
      offset_ += progress.consumed;
      rest.remove_prefix(progress.consumed);
      if (rest.empty()) break;
    }
    stream_.push(rest.front(), [this](const Character& c, std::string_view) { write(c); });
    rest.remove_prefix(1);
  }
  return output_.take();
}

std::string_view Converter::finish() {
  stream_.flush([this](const Character& c, std::string_view) { write(c); });
  return output_.take();
}

void Converter::write(const Character& character) {
  if (character.kind == Character::invalid) {
    ++invalid_characters_;
    kernel_resumes_ = offset_ + stretch_after_error;
  }
  if (stopped()) return;
  offset_ += character.length;
  if (character.kind != Character::shift)
    output_.put(charset::to_utf8(character.code_point).view());
  if (character.combining != 0) output_.put(charset::to_utf8(character.combining).view());
}

}  // namespace escpipe::page
