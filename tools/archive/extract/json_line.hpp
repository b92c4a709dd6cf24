#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <string_view>

#include "engine/io/buffer.hpp"

namespace escpipe::archive {

/// One line of JSON, of a bounded size. It puts in the commas. What is absent is written as null.
class JsonLine {
 public:
  /// Thrown by whichever call passes the bound.
  struct TooLong : std::exception {};

  explicit JsonLine(std::size_t max_size) : max_size_(max_size) {}

  /// `before_growing` is called before the line passes `parallel::large_block`, and must last until
  /// `finish`.
  void start(const std::function<void()>& before_growing);
  /// With its line feed. Valid until the next `start`.
  std::string_view finish();

  /// Each takes the bracket of an object or an array.
  void open(std::string_view bracket) { literal(bracket); }
  void close(std::string_view bracket) { append(bracket); }

  void key(std::string_view name);
  /// `text` is UTF-8.
  void string(std::optional<std::string_view> text);
  void member(std::string_view name, std::optional<std::string_view> text) {
    key(name);
    string(text);
  }
  void number(std::optional<std::uint64_t> value);
  void boolean(bool value) { literal(value ? "true" : "false"); }
  void null() { literal("null"); }

  /// For a value of `size` bytes that is being made elsewhere: does what appending it would.
  void expect(std::size_t size);

 private:
  void literal(std::string_view text);
  void append(std::string_view text);

  std::size_t max_size_;
  /// Null once it has been called.
  const std::function<void()>* before_growing_ = nullptr;
  io::Buffer line_;
};

}  // namespace escpipe::archive
