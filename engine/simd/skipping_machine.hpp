// A machine and its kernel from one function, for filters that leave most of a text alone.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <escpipe/codec.hpp>

#include "engine/simd/byte_finder.hpp"
#include "engine/simd/instruction_set.hpp"

namespace escpipe::simd {

/// Rewrites one escape or character at a time. To resume it after a buffer's end is to ask it again
/// with more. If it has a state, it also has `finish(Emitter&)` and `reset()`.
///
/// It may have a kernel, `Progress rewrite_run(bytes, out)`, which is tried first at each opener.
/// That takes whole escapes and the text between them, or nothing, and touches no more of `out`
/// than `bytes` is long.
template <class R>
concept Rewriter =
    requires(R rewriter, std::string_view bytes, bool last, std::uint64_t offset, Emitter& out) {
      // Writes what the start of `bytes` becomes, and returns how many bytes that was. If it needs
      // more to decide, and only unless `last`, it writes nothing and returns 0.
      { rewriter.rewrite(bytes, last, offset, out) } -> std::same_as<std::size_t>;
      // It is asked only about bytes that start with one of these. Others are copied.
      { rewriter.openers() } -> std::same_as<ByteSet>;
      { rewriter.traits() } -> std::same_as<Traits>;
      // So many bytes always decide, and make at most `max_burst` in all.
      { R::longest } -> std::convertible_to<std::size_t>;
      { R::max_burst } -> std::convertible_to<std::size_t>;
      // A std::ratio: the room that it wants for each byte. With too little, the kernel pauses.
      typename R::Growth;
    };

/// The kernel skips to each opener with vectors, and the machine holds an unfinished escape.
template <Rewriter R>
class SkippingMachine {
 public:
  static constexpr std::size_t max_burst = R::max_burst;
  using Growth = typename R::Growth;

  template <class... Arguments>
  explicit SkippingMachine(Arguments&&... arguments)
      : rewriter_(std::forward<Arguments>(arguments)...) {}

  void feed(std::uint8_t byte, std::uint64_t offset, Emitter& out) {
    if (held_size_ == 0 && !openers_.has(byte)) return out.put(byte);
    held_[held_size_++] = static_cast<char>(byte);
    drain(offset + 1, false, out);
  }

  void finish(std::uint64_t offset, Emitter& out) {
    drain(offset, true, out);
    if constexpr (requires { rewriter_.finish(out); }) rewriter_.finish(out);
  }

  void reset() {
    held_size_ = 0;
    if constexpr (requires { rewriter_.reset(); }) rewriter_.reset();
  }

  Traits traits() const { return rewriter_.traits(); }

  bool kernel_may_run() const { return has_kernel_ && held_size_ == 0; }
  std::size_t unfinished_suffix(std::string_view /*bytes*/) const { return 0; }
  std::size_t copy_unchanged(std::string_view in, char* out) const {
    return openers_.copy_until(in, out);
  }

  /// Leaves to the machine an escape that `in` cuts off, and a fault, whose offset only it knows.
  [[gnu::flatten]] Progress run_kernel(std::string_view in, char* const out) {
    const std::size_t room = (in.size() + kernel_overrun) * Growth::num / Growth::den;
    Progress done;
    while (done.consumed < in.size() && done.produced + max_burst <= room) {
      const std::string_view rest = in.substr(done.consumed);
      char* const to = out + done.produced;
      const Progress more = openers_.has(rest.front())
                                ? rewrite_some(rest, to, room - done.produced)
                                : copy_plain(rest.substr(0, room - done.produced), to);
      if (more.consumed == 0) break;
      done += more;
    }
    return done;
  }

 private:
  Progress copy_plain(std::string_view in, char* out) const {
    const std::size_t size = openers_.copy_until(in, out);
    return {size, size};
  }

  Progress rewrite_some(std::string_view in, char* out, [[maybe_unused]] std::size_t room) {
    if constexpr (requires { rewriter_.rewrite_run(in, out); }) {
      const Progress run = rewriter_.rewrite_run(in.substr(0, room), out);
      if (run.consumed > 0) return run;
    }
    Error error;
    Emitter emitter(out, error);
    const std::size_t size = rewriter_.rewrite(in, false, 0, emitter);
    if (emitter.failed()) return {};
    return Progress::between(in.data(), in.data() + size, out, emitter.end(), emitter.escapes());
  }

  /// Writes all that the held bytes decide. `end` is the offset after them.
  void drain(std::uint64_t end, bool last, Emitter& out) {
    std::string_view rest(held_.data(), held_size_);
    while (!rest.empty()) {
      std::size_t size = 1;
      if (openers_.has(rest.front())) {
        size = rewriter_.rewrite(rest, last, end - rest.size(), out);
        if (size == 0) break;
      } else {
        out.put(rest.front());
      }
      rest.remove_prefix(size);
    }
    if (rest.size() < held_size_) std::ranges::copy(rest, held_.begin());
    held_size_ = rest.size();
  }

  R rewriter_;
  ByteFinder openers_{rewriter_.openers()};
  bool has_kernel_ = in_use() != InstructionSet::scalar;
  std::array<char, R::longest> held_{};
  std::size_t held_size_ = 0;
};

/// The filter that a rewriter defines.
template <Rewriter R>
using SkippingCodec = Codec<SkippingMachine<R>>;

}  // namespace escpipe::simd
