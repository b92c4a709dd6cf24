#pragma once

#include <cstdint>
#include <string_view>

#include "filters/charset/coder.hpp"
#include "filters/charset/short_text.hpp"

namespace escpipe::charset {

/// Makes a decoder resumable, by holding the bytes of an unfinished character.
class CharacterStream {
 public:
  explicit CharacterStream(const Charset& charset, Dialect dialect = Dialect::whatwg)
      : decoder_(charset, dialect) {}

  /// Calls `take(character, its_bytes)` for each character that `byte` decides.
  template <class Take>
  void push(std::uint8_t byte, Take take) {
    held_.push(byte);
    drain(false, take);
  }

  /// The same for the bytes that are held, when none follow them.
  template <class Take>
  void flush(Take take) {
    drain(true, take);
  }

  void reset() {
    held_.clear();
    decoder_.reset();
  }

  std::size_t held() const { return held_.size(); }
  Decoder& decoder() { return decoder_; }

 private:
  template <class Take>
  void drain(bool last, Take& take) {
    while (!held_.empty()) {
      const Character character = decoder_.read(held_.view(), last);
      if (character.kind == Character::incomplete) return;
      take(character, held_.view().substr(0, character.length));
      held_.remove_prefix(character.length);
    }
  }

  Decoder decoder_;
  FixedString<Character::max_length> held_;
};

}  // namespace escpipe::charset
