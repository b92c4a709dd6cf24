#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include <escpipe/codec.hpp>

#include "filters/charset/character_stream.hpp"
#include "filters/charset/coder.hpp"

namespace escpipe::charset {

/// From one charset to another, for `transcode` and `url-encode`. They differ in their `Target`:
///
///     void bytes(std::string_view);                      text in the new charset
///     void invalid(std::uint64_t offset);                before the U+FFFD that stands for it
///     void unmappable(char32_t, std::uint64_t offset);   ASCII may be written in its place
class Recoder {
 public:
  /// `convert` writes at most this many bytes for one, and may scribble on 32 more.
  static constexpr std::size_t growth = 5;

  Recoder(const Charset& from, const Charset& to, Dialect dialect);

  template <class Target>
  void feed(std::uint8_t byte, std::uint64_t offset, Target target) {
    offset_ = offset - stream_.held();
    stream_.push(byte, [&](const Character& c, std::string_view) { write(c, target); });
  }

  template <class Target>
  void finish(Target target) {
    stream_.flush([&](const Character& c, std::string_view) { write(c, target); });
    target.bytes(encoder_->unshift().view());
  }

  void reset();

  bool may_convert() const { return stream_.held() == 0; }

  /// Converts the longest prefix of `bytes` that is whole, valid and mappable characters.
  Progress convert(std::string_view bytes, char* out);

  bool is_ascii_compatible() const {
    return from_->is_ascii_compatible() && to_->is_ascii_compatible();
  }

 private:
  template <class Target>
  void write(const Character& character, Target& target) {
    if (character.kind == Character::invalid) target.invalid(offset_);
    if (character.kind != Character::shift) write(character.code_point, target);
    if (character.combining != 0) write(character.combining, target);
    offset_ += character.length;
  }

  template <class Target>
  void write(char32_t code_point, Target& target) {
    const ShortText bytes = encoder_->write(code_point);
    if (!bytes.empty()) return target.bytes(bytes.view());
    const Encoder::Refusal refusal = encoder_->refuse(code_point);
    target.bytes(refusal.shift.view());
    target.unmappable(refusal.code_point, offset_);
  }

  Progress convert_blocks(std::string_view bytes, char* out);
  Progress convert_characters(std::string_view bytes, char* out);

  CharacterStream stream_;
  std::unique_ptr<Encoder> encoder_;
  const Charset* from_;
  const Charset* to_;
  /// Of the first byte that `stream_` holds.
  std::uint64_t offset_ = 0;
};

}  // namespace escpipe::charset
