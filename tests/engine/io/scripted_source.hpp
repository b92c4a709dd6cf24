#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <escpipe/io.hpp>

namespace escpipe::io {

/// A source that gives little at a time, and may stall or fail where its bytes run out.
class ScriptedSource final : public Source {
 public:
  enum class Then { ends, stalls, fails };

  explicit ScriptedSource(std::string bytes,
                          std::size_t piece = std::numeric_limits<std::size_t>::max(),
                          Then then = Then::ends)
      : bytes_(std::move(bytes)), piece_(piece), then_(then) {}

  std::size_t read(std::span<char> into) override {
    if (offset_ == bytes_.size()) {
      if (then_ == Then::fails) throw IoError("the disk failed");
      EXPECT_NE(then_, Then::stalls) << "this read would wait";
    }
    const std::size_t size = bytes_.copy(into.data(), std::min(into.size(), piece_), offset_);
    offset_ += size;
    return size;
  }

  bool ready() override { return offset_ < bytes_.size() || then_ != Then::stalls; }

 private:
  std::string bytes_;
  std::size_t piece_;
  Then then_;
  std::size_t offset_ = 0;
};

/// Reads until the source ends or is not ready.
inline std::string read_available(Source& source, std::size_t piece = 4096) {
  std::string all;
  std::vector<char> buffer(piece);
  while (source.ready()) {
    const std::size_t size = source.read(buffer);
    if (size == 0) break;
    all.append(buffer.data(), size);
  }
  return all;
}

inline std::string random_text(std::size_t size, const std::vector<std::string>& words,
                               unsigned seed) {
  std::mt19937 random(seed);
  std::string text;
  while (text.size() < size) text += words[random() % words.size()];
  return text;
}

/// The message of the exception that `action` throws.
template <class Action>
std::string message_of(Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace escpipe::io
