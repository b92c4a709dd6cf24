// Where a job's bytes are counted, and where it notices that it is cancelled.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stop_token>
#include <string_view>
#include <utility>

#include <escpipe/jobs.hpp>

namespace escpipe::jobs {

struct Meter {
  std::atomic<std::uint64_t>& bytes;
  std::stop_token stop;

  void heed_stop() const {
    if (stop.stop_requested()) throw Failure({Notice::Kind::cancelled, "the job was cancelled"});
  }
};

class MeteredSource final : public Source {
 public:
  MeteredSource(Source& inner, const Meter& meter) : inner_(inner), meter_(meter) {}

  std::size_t read(std::span<char> into) override {
    meter_.heed_stop();
    const std::size_t size = inner_.read(into);
    meter_.bytes += size;
    own_bytes_ += size;
    return size;
  }
  bool ready() override { return inner_.ready(); }

  /// For when what it has read will be read again by other means.
  void take_back() { meter_.bytes -= std::exchange(own_bytes_, 0); }

 private:
  Source& inner_;
  const Meter& meter_;
  std::uint64_t own_bytes_ = 0;
};

class MeteredSink final : public Sink {
 public:
  MeteredSink(Sink& inner, const Meter& meter) : inner_(inner), meter_(meter) {}

  void write(std::string_view bytes) override {
    meter_.heed_stop();
    inner_.write(bytes);
    meter_.bytes += bytes.size();
  }

 private:
  Sink& inner_;
  const Meter& meter_;
};

}  // namespace escpipe::jobs
