#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include <escpipe/io.hpp>

#include "engine/io/buffer.hpp"
#include "engine/io/compression.hpp"

namespace escpipe::io {

/// Gathers small writes into members of about half a MiB, which it writes to another sink.
class CompressingSink final : public Sink {
 public:
  /// `compression` is not `none`.
  CompressingSink(Sink& stored, Compression compression)
      : stored_(stored), compression_(compression) {}

  void write(std::string_view bytes) override {
    plain_.append(bytes);
    if (plain_.size() >= member_size) end_member();
  }

  /// Writes what has been gathered, if anything.
  void end_member() {
    if (plain_.empty()) return;
    const Buffer plain = std::move(plain_);
    stored_.write(compress(compression_, plain.view()));
  }

 private:
  static constexpr std::size_t member_size = 512 * 1024;

  Sink& stored_;
  Compression compression_;
  Buffer plain_;
};

}  // namespace escpipe::io
