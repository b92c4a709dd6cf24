#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "filters/page/markup_context.hpp"
#include "filters/page/markup_tokenizer.hpp"

namespace escpipe::html {

/// Every way in which a parser may be reading a page. There is one until the context is in doubt:
/// then both answers are followed, byte by byte, until they agree again.
class Readings {
 public:
  void feed(std::uint8_t byte);

  /// What the `&` that was fed last can be taken for, whichever reading is right.
  Place place() const;

  bool certain() const { return count_ == 1; }

  /// While `certain`, a kernel may drive the tokenizer itself, and pass its events to `handle`.
  Tokenizer& tokenizer() { return readings_[0].tokenizer; }
  void handle(Tokenizer::Event event);

  void reset();

 private:
  struct Reading {
    Tokenizer tokenizer;
    Context context;

    void handle(Tokenizer::Event event, Doubt& doubt);
  };

  void handle(Reading& reading, Tokenizer::Event event);
  void merge();

  /// With more readings than this, the rest of the page is copied.
  static constexpr std::size_t max_count = 8;

  /// One byte can double them.
  std::array<Reading, 2 * max_count> readings_;
  std::size_t count_ = 1;
};

}  // namespace escpipe::html
