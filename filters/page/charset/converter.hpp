#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "filters/charset/character_stream.hpp"
#include "filters/page/consumer.hpp"

namespace escpipe::page {

/// Cuts a page into slices of valid UTF-8, from a charset that is chosen without allocating.
class Converter {
 public:
  /// Invalid bytes become U+FFFD. If `strict`, the text ends before the first of them.
  explicit Converter(bool strict = false) : strict_(strict) {}

  void start(const charset::Charset& charset);

  /// Takes some bytes off `bytes`. The result may be a part of them, and else is valid until the
  /// next call.
  std::string_view convert(std::string_view& bytes);

  /// What a character that is cut off by the end becomes.
  std::string_view finish();

  std::uint64_t invalid_characters() const { return invalid_characters_; }
  /// From `start`. If `strict`, it stays at the first invalid character.
  std::uint64_t offset() const { return offset_; }

 private:
  /// Errors come in crowds, where a kernel costs more to start than it saves.
  static constexpr std::uint64_t stretch_after_error = 16;

  bool stopped() const { return strict_ && invalid_characters_ > 0; }
  void write(const charset::Character& character);

  bool strict_;
  bool from_utf8_ = true;
  std::uint64_t offset_ = 0;
  std::uint64_t invalid_characters_ = 0;
  std::uint64_t kernel_resumes_ = 0;
  charset::CharacterStream stream_{charset::utf8()};
  simd::Utf8Validator validator_;
  OutputBuffer output_{max_slice};
};

}  // namespace escpipe::page
