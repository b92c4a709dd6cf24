#include "filters/charset/iconv.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <span>
#include <string>
#include <utility>

#include <escpipe/pipeline.hpp>

#include "engine/core/ascii.hpp"
#include "filters/charset/reading_decoder.hpp"
#include "filters/charset/utf8.hpp"

namespace escpipe::charset {
namespace {

class Converter {
 public:
  struct Result {
    std::size_t consumed;
    std::size_t produced;
    /// EINVAL if the input ends within a character, EILSEQ at an invalid one.
    int fault;
  };

  Converter(const char* from, const char* to, const Charset& charset)
      : handle_(iconv_open(to, from)) {
    if (reinterpret_cast<std::intptr_t>(handle_) == -1) {
      throw UsageError("this system's iconv lacks the charset " + std::string(charset.name));
    }
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(handle_); }

  Result convert(std::string_view in, std::span<char> out) {
    char* from = const_cast<char*>(in.data());
    char* to = out.data();
    std::size_t unread = in.size();
    std::size_t room = out.size();
    const bool failed = iconv(handle_, &from, &unread, &to, &room) == static_cast<std::size_t>(-1);
    return {in.size() - unread, out.size() - room, failed ? errno : 0};
  }

  /// For one character.
  ShortText convert(std::string_view in) {
    std::array<char, ShortText::capacity> out{};
    return ShortText::of({out.data(), convert(in, out).produced});
  }

  /// What is held back, or shifts to the first state. Forgets all.
  ShortText flush() {
    std::array<char, ShortText::capacity> out{};
    char* to = out.data();
    std::size_t room = out.size();
    iconv(handle_, nullptr, nullptr, &to, &room);
    return ShortText::of({out.data(), to});
  }

  /// Some converters hold a letter back in case a combining mark follows.
  ShortText convert_alone(std::string_view in) {
    const ShortText text = convert(in);
    return text.empty() ? flush() : text;
  }

 private:
  iconv_t handle_;
};

bool is_gb(const Charset& charset) { return std::string_view(charset.iconv_name) == "GB18030"; }

/// The standard fills the gaps in 80-9F of the Windows code pages with the C1 controls.
class SingleByteTable {
 public:
  explicit SingleByteTable(const Charset& charset) {
    Converter converter(charset.iconv_name, "UTF-8", charset);
    for (unsigned byte = 0x80; byte <= 0xFF; ++byte) {
      const ShortText text = converter.convert_alone(ShortText::of_word(byte, 1).view());
      const char32_t gap = byte <= 0x9F ? byte : replacement_character;
      high_[byte - 0x80] = !text.empty() ? read_utf8(text.view(), true).code_point : gap;
    }
  }

  Character operator()(std::string_view bytes, bool /*last*/) const {
    const auto byte = static_cast<std::uint8_t>(bytes.front());
    const char32_t c = ascii::is_ascii(byte) ? byte : high_[byte - 0x80];
    return c == replacement_character ? Character::error(1) : Character::of(c, 1);
  }

  ShortText write(char32_t c) const {
    if (c < 0x80) return ShortText::of_word(c, 1);
    const auto* const found = std::ranges::find(high_, c);
    if (found == high_.end() || c == replacement_character) return {};
    return ShortText::of_word(0x80 + (found - high_.begin()), 1);
  }

 private:
  std::array<char32_t, 0x80> high_{};
};

class SingleByteEncoder final : public Encoder {
 public:
  explicit SingleByteEncoder(const Charset& charset) : table_(charset) {}
  ShortText write(char32_t code_point) override { return table_.write(code_point); }

 private:
  SingleByteTable table_;
};

class MultiByteDecoder final : public Decoder {
 public:
  explicit MultiByteDecoder(const Charset& charset)
      : converter_(charset.iconv_name, "UTF-8", charset),
        shifts_(!charset.is_ascii_compatible()),
        is_gb_(is_gb(charset)),
        is_korean_(charset.name == "EUC-KR") {}

  // iconv is given one byte more at a time, so the answer does not depend on what lies beyond.
  Character read(std::string_view bytes, bool last) override {
    if (is_gb_ && bytes.front() == '\x80') return Character::of(U'€', 1);
    for (std::size_t size = 1;; ++size) {
      std::array<char, 16> text;
      const std::string_view sequence = bytes.substr(0, size);
      const auto [consumed, produced, fault] = converter_.convert(sequence, text);
      if (fault == 0) return decoded({text.data(), produced}, consumed);
      const bool unfinished =
          (fault == EINVAL || (size == 1 && !shifts_)) && can_continue(sequence);
      if (unfinished && size < bytes.size()) continue;
      if (unfinished && !last) return {Character::incomplete};
      just_shifted_ = false;
      return Character::error(error_length(sequence));
    }
  }

  Progress convert(std::string_view bytes, char* out) override {
    if (shifts_) return {};
    const auto [consumed, produced, fault] =
        converter_.convert(bytes, {out, growth * bytes.size() + 8});
    // glibc's CP949 steps past this pair before it reports it as invalid.
    const bool overshot = is_korean_ && bytes.substr(0, consumed).ends_with("\xA2\xE8");
    return {overshot ? consumed - 2 : consumed, produced};
  }

  void reset() override {
    converter_.flush();
    just_shifted_ = false;
  }

 private:
  Character decoded(std::string_view text, std::size_t length) {
    // The standard forbids two shifts in a row, which could hide markup from a filter.
    if (std::exchange(just_shifted_, text.empty()) && text.empty()) return Character::error(length);
    if (text.empty()) return {Character::shift, static_cast<std::uint8_t>(length)};
    const Character first = read_utf8(text, true);
    Character character = Character::of(first.code_point, length);
    if (first.length < text.size()) {
      character.combining = read_utf8(text.substr(first.length), true).code_point;
    }
    return character;
  }

  /// iconv waits for a whole sequence even where a byte has already ruled it out.
  bool can_continue(std::string_view sequence) const {
    const auto latest = static_cast<std::uint8_t>(sequence.back());
    if (sequence.size() == Character::max_length) return false;
    if (shifts_) return sequence.size() == 1 || latest > ' ';
    if (sequence.size() == 2) return is_gb_ && ascii::is_digit(latest);
    return latest >= 0x81 && latest <= 0xFE;
  }

  /// A bad pair goes as one, unless its second byte is a character of its own.
  std::size_t error_length(std::string_view sequence) const {
    if (sequence.size() != 2) return 1;
    if (shifts_) return sequence[0] != '\x1B' && sequence[1] > ' ' ? 2 : 1;
    return ascii::is_ascii(sequence[1]) ? 1 : 2;
  }

  Converter converter_;
  bool shifts_;
  bool is_gb_;
  bool is_korean_;
  bool just_shifted_ = false;
};

class MultiByteEncoder final : public Encoder {
 public:
  explicit MultiByteEncoder(const Charset& charset)
      : converter_("UTF-8", charset.iconv_name, charset),
        is_gbk_(charset.name == "GBK"),
        is_big5_(charset.name == "Big5") {}

  // The standard writes only the two-byte part of gb18030 as GBK, and no HKSCS as Big5.
  ShortText write(char32_t code_point) override {
    if (is_gbk_ && code_point == U'€') return ShortText::of("\x80");
    const ShortText bytes = converter_.convert_alone(to_utf8(code_point).view());
    if (is_gbk_ && bytes.size() > 2) return {};
    if (is_big5_ && code_point >= 0x80 && bytes[0] < 0xA1) return {};
    return bytes;
  }

 private:
  Converter converter_;
  bool is_gbk_;
  bool is_big5_;
};

class Iso2022JpEncoder final : public Encoder {
 public:
  explicit Iso2022JpEncoder(const Charset& charset) : converter_("UTF-8", "ISO-2022-JP", charset) {}

  ShortText write(char32_t code_point) override {
    // These would change the reader's state.
    if (code_point == 0x0E || code_point == 0x0F || code_point == 0x1B) return {};
    return converter_.convert(to_utf8(code_point).view());
  }

  ShortText unshift() override { return converter_.flush(); }

 private:
  Converter converter_;
};

}  // namespace

std::unique_ptr<Decoder> make_iconv_decoder(const Charset& charset) {
  if (charset.kind != Charset::Kind::single_byte)
    return std::make_unique<MultiByteDecoder>(charset);
  return std::make_unique<ReadingDecoder<SingleByteTable>>(SingleByteTable(charset));
}

std::unique_ptr<Encoder> make_iconv_encoder(const Charset& charset) {
  switch (charset.kind) {
    case Charset::Kind::single_byte: return std::make_unique<SingleByteEncoder>(charset);
    case Charset::Kind::multi_byte: return std::make_unique<MultiByteEncoder>(charset);
    default: return std::make_unique<Iso2022JpEncoder>(charset);
  }
}

}  // namespace escpipe::charset
