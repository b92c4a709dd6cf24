// A charset is defined by two plain functions of one character: a `Decoder::Read`, and a writer
// that is callable as `Encoder::write` is. These make a Decoder and an Encoder of them.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <string_view>

#include "engine/core/ascii.hpp"
#include "filters/charset/coder.hpp"
#include "filters/charset/table_kernel.hpp"
#include "filters/charset/utf8.hpp"

namespace escpipe::charset {

/// Converts a character at a time, by `convert_one(bytes, out)`, until that consumes nothing.
/// Stops early once no more than `leave` bytes are left.
template <class ConvertOne>
Progress convert_each(std::string_view bytes, char* out, ConvertOne convert_one,
                      std::size_t leave = 0) {
  Progress total;
  while (bytes.size() > leave) {
    const Progress one = convert_one(bytes, out + total.produced);
    if (one.consumed == 0) break;
    bytes.remove_prefix(one.consumed);
    total += one;
  }
  return total;
}

/// Decodes the first character of `bytes`, if it is whole and valid.
template <Decoder::Read Read>
Progress decode_one(Decoder::Context& context, std::string_view bytes, char* out) {
  const Character character = Read(context, bytes, false);
  if (character.kind == Character::shift) return {character.length, 0};
  if (character.kind != Character::valid) return {};
  char* end = to_utf8(character.code_point).store(out);
  if (character.combining != 0) end = to_utf8(character.combining).store(end);
  return {character.length, static_cast<std::size_t>(end - out)};
}

/// Encodes the first character of `utf8`, if it is whole, valid and mappable.
template <class FinalEncoder>
Progress encode_one(FinalEncoder& encoder, std::string_view utf8, char* out) {
  const Character character = read_utf8(utf8, false);
  if (character.kind != Character::valid) return {};
  const ShortText bytes = encoder.write(character.code_point);
  bytes.store(out);
  return {bytes.empty() ? std::size_t{0} : character.length, bytes.size()};
}

constexpr std::uint64_t each_byte(std::uint8_t byte) { return 0x0101010101010101U * byte; }

/// Copies the ASCII among the first eight bytes, up to the first byte that is not.
inline Progress copy_ascii(std::string_view bytes, char* out) {
  if (bytes.size() < 8) {
    *out = bytes.front();
    return {1, 1};
  }
  const std::size_t size = std::countr_zero(load_word(bytes.data()) & each_byte(0x80)) / 8;
  std::memcpy(out, bytes.data(), 8);
  return {size, size};
}

/// For the charsets in which ASCII is itself: the kernel, and `convert_one` for what that leaves.
template <class Table, class ConvertOne>
Progress convert_by_kernel(const TableKernel<Table>& kernel, std::string_view bytes, char* out,
                           ConvertOne convert_one) {
  // A kernel may stop this many bytes before the character that it does not know.
  constexpr std::size_t stretch = 64;
  const auto convert_next = [&](std::string_view rest, char* to) {
    return ascii::is_ascii(rest.front()) ? copy_ascii(rest, to) : convert_one(rest, to);
  };
  Progress total;
  while (total.consumed < bytes.size()) {
    const Progress fast = kernel.run(bytes.substr(total.consumed), out + total.produced);
    total += fast;
    if (fast.consumed != 0) continue;
    const std::string_view rest = bytes.substr(total.consumed);
    const std::size_t leave = rest.size() - std::min(rest.size(), stretch);
    total += convert_each(rest, out + total.produced, convert_next, leave);
    if (bytes.size() - total.consumed > leave) break;
  }
  return total;
}

/// A decoder without a table kernel. `TakeUsual` converts the first few characters at once if they
/// are of the usual kinds, and else nothing.
template <Decoder::Read Read, Decoder::Convert TakeUsual>
Decoder plain_decoder() {
  constexpr auto convert = [](Decoder::Context& context, std::string_view bytes,
                              char* out) __attribute__((flatten)) {
    return convert_each(bytes, out, [&](std::string_view rest, char* to) {
      const Progress usual = TakeUsual(context, rest, to);
      return usual.consumed != 0 ? usual : decode_one<Read>(context, rest, to);
    });
  };
  return {Read, convert, {}};
}

/// One that takes from `Read` only what a kernel leaves. `Kernel` is that member of the context.
template <Decoder::Read Read, auto Kernel, class Table>
Decoder table_decoder(const Table& table) {
  constexpr auto convert = [](Decoder::Context& context, std::string_view bytes,
                              char* out) __attribute__((flatten)) {
    return convert_by_kernel(context.*Kernel, bytes, out, [&](std::string_view rest, char* to) {
      return decode_one<Read>(context, rest, to);
    });
  };
  Decoder::Context context;
  context.*Kernel = TableKernel<Table>(table);
  return {Read, convert, context};
}

/// ASCII, or the code in `codes` for `c`, or nothing.
inline ShortText write_code(const CodeTable& codes, char32_t c) {
  return c < 0x80 ? ShortText::of_word(c, 1) : bytes_of(codes[c]);
}

/// `WriteOther` is the writer for the characters that the table lacks.
template <class WriteOther>
class TableEncoder final : public Encoder {
 public:
  TableEncoder(const CodeTable& codes, WriteOther write_other)
      : kernel_(codes), write_other_(write_other) {}

  ShortText write(char32_t code_point) override {
    const ShortText bytes = write_code(kernel_.table(), code_point);
    return bytes.empty() ? write_other_(code_point) : bytes;
  }

  [[gnu::flatten]] Progress convert(std::string_view utf8, char* out) override {
    return convert_by_kernel(kernel_, utf8, out, [this](std::string_view rest, char* to) {
      return encode_one(*this, rest, to);
    });
  }

 private:
  TableKernel<CodeTable> kernel_;
  WriteOther write_other_;
};

template <class WriteOther>
std::unique_ptr<Encoder> table_encoder(const CodeTable& codes, WriteOther write_other) {
  return std::make_unique<TableEncoder<WriteOther>>(codes, write_other);
}

/// `Encoder::convert` for an encoder without a table kernel. Its `take_ascii` is as a decoder's.
template <class FinalEncoder>
[[gnu::flatten]] Progress encode_each(FinalEncoder& encoder, std::string_view utf8, char* out) {
  return convert_each(utf8, out, [&](std::string_view rest, char* to) {
    const Progress ascii = encoder.take_ascii(rest, to);
    return ascii.consumed != 0 ? ascii : encode_one(encoder, rest, to);
  });
}

}  // namespace escpipe::charset
