// A source and a sink that add the bytes that pass to a count, which other threads may watch.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include <escpipe/io.hpp>

namespace escpipe::io {

class CountingSource final : public Source {
 public:
  CountingSource(Source& inner, std::atomic<std::uint64_t>& count) : inner_(inner), count_(count) {}

  std::size_t read(std::span<char> into) override {
    const std::size_t size = inner_.read(into);
    count_ += size;
    own_count_ += size;
    return size;
  }
  bool ready() override { return inner_.ready(); }

  /// For when what it has read will be read again by other means.
  void take_back() { count_ -= std::exchange(own_count_, 0); }

 private:
  Source& inner_;
  std::atomic<std::uint64_t>& count_;
  std::uint64_t own_count_ = 0;
};

class CountingSink final : public Sink {
 public:
  CountingSink(Sink& inner, std::atomic<std::uint64_t>& count) : inner_(inner), count_(count) {}

  void write(std::string_view bytes) override {
    inner_.write(bytes);
    count_ += bytes.size();
  }

 private:
  Sink& inner_;
  std::atomic<std::uint64_t>& count_;
};

}  // namespace escpipe::io
