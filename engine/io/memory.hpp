#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <escpipe/io.hpp>

namespace escpipe::io {

/// Reads bytes that the caller keeps alive.
class MemorySource final : public Source {
 public:
  explicit MemorySource(std::string_view bytes) : unread_(bytes) {}

  std::size_t read(std::span<char> into) override {
    const std::size_t size = unread_.copy(into.data(), into.size());
    unread_.remove_prefix(size);
    return size;
  }

 private:
  std::string_view unread_;
};

class StringSink final : public Sink {
 public:
  void write(std::string_view bytes) override { text_ += bytes; }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace escpipe::io
