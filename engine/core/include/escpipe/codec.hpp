// Turns a state machine, and its kernel if it has one, into a Filter. Everything about buffer edges
// is here, so a machine sees one byte at a time and a kernel sees padded input and ample room.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include <escpipe/filter.hpp>

namespace escpipe::inline ESCPIPE_ABI {

/// What a machine writes to. There is always room for the machine's `max_burst`.
class Emitter {
 public:
  Emitter(char* out, Error& error) : next_(out), error_(error) {}

  void put(std::uint8_t byte) { *next_++ = static_cast<char>(byte); }
  void put(std::string_view bytes) {
    for (const char byte : bytes) *next_++ = byte;
  }
  void count_escape() { ++escapes_; }

  /// Ends the stream. What is written after the first failure is dropped.
  void fail(ErrorKind kind, std::uint64_t offset, const char* cause) {
    if (failed()) return;
    error_ = {kind, offset, cause};
    failed_at_ = next_;
  }

  bool failed() const { return failed_at_ != nullptr; }
  char* end() const { return failed() ? failed_at_ : next_; }
  std::uint64_t escapes() const { return escapes_; }

 private:
  char* next_;
  char* failed_at_ = nullptr;
  Error& error_;
  std::uint64_t escapes_ = 0;
};

/// What one call of a kernel did.
struct Progress {
  std::size_t consumed = 0;
  std::size_t produced = 0;
  std::size_t escapes = 0;

  static Progress between(const char* in, const char* from, const char* out, const char* to,
                          std::size_t escapes) {
    return {static_cast<std::size_t>(from - in), static_cast<std::size_t>(to - out), escapes};
  }

  void operator+=(const Progress& more) {
    consumed += more.consumed;
    produced += more.produced;
    escapes += more.escapes;
  }
};

/// A kernel given `size` bytes may read and consume up to this many more, and has room to write
/// `Growth` times the sum. So it needs no code for a last, partial vector.
inline constexpr std::size_t kernel_overrun = 128;

/// Stands in for the overrun at the end of a buffer, unless the machine has a `padding` of its own.
/// The kernel must copy it, and it must end any escape.
inline constexpr char kernel_padding = '.';

/// The definition of a filter, a byte at a time. `offset` is that of the byte in the stream, or at
/// the finish the stream's size. No call throws, or writes more than `max_burst` bytes.
/// A machine may also have `Traits traits() const`.
template <class M>
concept Machine = requires(M machine, std::uint8_t byte, std::uint64_t offset, Emitter& emitter) {
  machine.feed(byte, offset, emitter);
  machine.finish(offset, emitter);
  machine.reset();
  { M::max_burst } -> std::convertible_to<std::size_t>;
};

/// A machine with a faster way through many bytes at once.
template <class M>
concept KernelMachine = Machine<M> && requires(M machine, std::string_view bytes, char* out) {
  // Does what feeding `bytes` would. Consumes fewer if it meets a form that is left to the machine.
  // It comes with:
  //   bool kernel_may_run() const: the machine holds nothing that the kernel would have to know;
  //   size_t unfinished_suffix(bytes) const: how many of the last bytes of a buffer could be an
  //     escape that the next buffer continues;
  //   Growth: as a std::ratio, the most output that the kernel makes of a byte.
  { machine.run_kernel(bytes, out) } -> std::same_as<Progress>;
};

/// The filter that a machine defines. The arguments are those of the machine's constructor.
template <Machine M>
class Codec final : public Filter {
 public:
  template <class... Arguments>
  explicit Codec(Arguments&&... arguments) : machine_(std::forward<Arguments>(arguments)...) {}

  Step step(std::string_view in, std::span<char> out, bool last) noexcept override {
    std::size_t copied = 0;
    // Most whole values are short and have nothing to change. They are spared the rest.
    if constexpr (requires { machine_.copy_unchanged(in, out.data()); }) {
      if (last && offset_ == 0 && !finished_ && in.size() <= std::min(out.size(), longest_value) &&
          machine_.kernel_may_run()) {
        offset_ = copied = machine_.copy_unchanged(in, out.data());
        if (copied == in.size()) {
          finished_ = true;
          return {copied, copied, Status::done};
        }
      }
    }
    return step_after(copied, in, out, last);
  }

  void reset() noexcept override {
    machine_.reset();
    pending_ = {};
    offset_ = escapes_ = machine_until_ = 0;
    finished_ = false;
    error_.kind = ErrorKind::none;
  }

  Error error() const noexcept override {
    return error_.kind == ErrorKind::none ? Error{} : error_;
  }
  std::uint64_t escapes() const noexcept override { return escapes_; }
  Traits traits() const noexcept override {
    if constexpr (requires { machine_.traits(); }) return machine_.traits();
    return {};
  }

 private:
  /// Where the kernel gives up, the machine takes this much, so that the two do not alternate on
  /// every byte of awkward input.
  static constexpr std::size_t machine_stretch = 64;
  /// On more than this, a kernel is faster than `copy_unchanged`.
  static constexpr std::size_t longest_value = 1024;

  static constexpr std::size_t room_for(std::size_t size) {
    if constexpr (KernelMachine<M>) {
      return (size + kernel_overrun) * M::Growth::num / M::Growth::den + 1;
    }
    return 0;
  }
  static constexpr std::size_t size_for(std::size_t room) {
    return (room - 1) * M::Growth::den / M::Growth::num - kernel_overrun;
  }

  static constexpr char padding() {
    if constexpr (requires { M::padding; }) return M::padding;
    return kernel_padding;
  }

  [[gnu::noinline]] Step step_after(std::size_t copied, std::string_view in, std::span<char> out,
                                    bool last) {
    const std::size_t in_size = in.size();
    const std::size_t out_size = out.size();
    in.remove_prefix(copied);
    out = out.subspan(copied);
    const Status status = run(in, out, last);
    return {in_size - in.size(), out_size - out.size(), status};
  }

  [[gnu::always_inline]] Status run(std::string_view& in, std::span<char>& out, bool last) {
    for (;;) {
      if (!pending_.empty()) {
        const std::size_t size = pending_.copy(out.data(), out.size());
        pending_.remove_prefix(size);
        out = out.subspan(size);
        if (!pending_.empty()) return Status::need_output;
      }
      if (error_.kind != ErrorKind::none) return Status::error;
      if (finished_) return Status::done;

      if (!in.empty()) {
        advance(in, out, last);
      } else if (last) {
        emit([&](Emitter& emitter) { machine_.finish(offset_, emitter); });
        finished_ = true;
      } else {
        return Status::need_input;
      }
    }
  }

  [[gnu::always_inline]] void advance(std::string_view& in, std::span<char>& out, bool last) {
    if constexpr (KernelMachine<M>) {
      if (kernel_may_run()) return run_kernel(in, out, last);
    }
    in.remove_prefix(run_machine(in));
  }

  bool kernel_may_run() const {
    if constexpr (KernelMachine<M>) return offset_ >= machine_until_ && machine_.kernel_may_run();
    return false;
  }

  /// Most short strings and most ends of buffers have nothing to change, and padding them costs
  /// more than the rest of a call. A machine that can tell so offers `copy_unchanged`. What that
  /// copies leaves it with nothing to write at the finish.
  [[gnu::always_inline]] void copy_unchanged(std::string_view& in, std::span<char>& out) {
    if constexpr (requires { machine_.copy_unchanged(in, out.data()); }) {
      if (in.size() > kernel_overrun || out.size() < in.size()) return;
      const std::size_t size = machine_.copy_unchanged(in, out.data());
      in.remove_prefix(size);
      out = out.subspan(size);
      offset_ += size;
    }
  }

  [[gnu::always_inline]] void run_kernel(std::string_view& in, std::span<char>& out, bool last) {
    copy_unchanged(in, out);
    if (in.empty()) return;
    const bool spills = out.size() < room_for(kernel_overrun);
    const std::span<char> target = spills ? std::span<char>(spill_) : out;

    std::size_t size = 0;
    Progress progress;
    if (in.size() > kernel_overrun) {
      size = std::min(in.size() - kernel_overrun, size_for(target.size()));
      progress = machine_.run_kernel({in.data(), size}, target.data());
    } else {
      size = in.size();
      progress = run_padded(in.substr(0, last ? size : size - machine_.unfinished_suffix(in)),
                            target.data());
    }

    in.remove_prefix(progress.consumed);
    offset_ += progress.consumed;
    escapes_ += progress.escapes;
    if (progress.consumed < size) {
      machine_until_ = offset_ + std::min(machine_stretch, size - progress.consumed);
    }
    if (spills) {
      pending_ = {spill_.data(), progress.produced};
    } else {
      out = out.subspan(progress.produced);
    }
  }

  Progress run_padded(std::string_view tail, char* out) {
    if (tail.empty()) return {};
    std::array<char, 2 * kernel_overrun> padded;
    std::memcpy(padded.data(), tail.data(), tail.size());
    std::memset(padded.data() + tail.size(), padding(), kernel_overrun);
    const Progress progress = machine_.run_kernel({padded.data(), tail.size()}, out);
    const std::size_t excess = progress.consumed - std::min(progress.consumed, tail.size());
    return {progress.consumed - excess, progress.produced - excess, progress.escapes};
  }

  [[gnu::noinline]] std::size_t run_machine(std::string_view in) {
    std::size_t fed = 0;
    emit([&](Emitter& emitter) {
      const char* const full = spill_.data() + spill_.size() - M::max_burst;
      do {
        machine_.feed(static_cast<std::uint8_t>(in[fed++]), offset_++, emitter);
      } while (fed < in.size() && !emitter.failed() && emitter.end() <= full && !kernel_may_run() &&
               !gives_back(fed));
    });
    return fed;
  }

  /// In "&lt&lt&lt" the machine is never idle, since the byte that ends one escape begins the next.
  /// One that offers `drop_lone_opener` lets the kernel start again from that byte.
  bool gives_back(std::size_t& fed) {
    if constexpr (requires { machine_.drop_lone_opener(); }) {
      if (offset_ <= machine_until_ || !machine_.drop_lone_opener()) return false;
      --fed;
      --offset_;
      return true;
    }
    return false;
  }

  template <class Writer>
  void emit(Writer write) {
    Emitter emitter(spill_.data(), error_);
    write(emitter);
    pending_ = {spill_.data(), emitter.end()};
    escapes_ += emitter.escapes();
  }

  M machine_;
  /// Output in `spill_` that the caller has had no room for yet.
  std::string_view pending_;
  std::uint64_t offset_ = 0;
  std::uint64_t escapes_ = 0;
  std::uint64_t machine_until_ = 0;
  bool finished_ = false;
  Error error_;
  std::array<char, std::max(room_for(kernel_overrun), M::max_burst + 256)> spill_;
};

}  // namespace escpipe::inline ESCPIPE_ABI
