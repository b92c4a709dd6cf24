#include "filters/charset/transcode.hpp"

#include <ratio>

#include <escpipe/codec.hpp>

#include "engine/core/ascii.hpp"
#include "engine/simd/instruction_set.hpp"
#include "filters/charset/recoder.hpp"

namespace escpipe::charset {
namespace {

class TranscodeMachine {
 public:
  static constexpr std::size_t max_burst = 128;
  using Growth = std::ratio<Recoder::growth>;

  TranscodeMachine(const Charset& from, const Charset& to, bool strict, Dialect dialect)
      : recoder_(from, to, dialect), to_(to), strict_(strict) {}

  void feed(std::uint8_t byte, std::uint64_t offset, Emitter& out) {
    recoder_.feed(byte, offset, Target{out, strict_});
  }
  void finish(std::uint64_t /*offset*/, Emitter& out) { recoder_.finish(Target{out, strict_}); }
  void reset() { recoder_.reset(); }

  Traits traits() const {
    const bool keeps_ascii = recoder_.is_ascii_compatible();
    return {.triggers = keeps_ascii ? ascii::non_ascii : Traits{}.triggers,
            .resets_at_line_feed = keeps_ascii,
            .preserves_utf8 = to_.is_utf8(),
            .output_charset = to_.name,
            .converts_to = to_.name};
  }

  bool kernel_may_run() const { return has_kernel_ && recoder_.may_convert(); }
  std::size_t unfinished_suffix(std::string_view /*bytes*/) const { return 0; }
  Progress run_kernel(std::string_view in, char* out) { return recoder_.convert(in, out); }

 private:
  struct Target {
    Emitter& out;
    bool strict;

    void bytes(std::string_view bytes) { out.put(bytes); }

    void invalid(std::uint64_t offset) {
      if (strict) out.fail(ErrorKind::invalid_text, offset, invalid_sequence);
    }

    void unmappable(char32_t code_point, std::uint64_t offset) {
      if (strict) {
        out.fail(ErrorKind::unmappable_character, offset,
                 "the target charset lacks this character");
      }
      out.put("&#");
      out.put(digits_of(code_point, 10).view());
      out.put(';');
      out.count_escape();
    }
  };

  Recoder recoder_;
  const Charset& to_;
  bool strict_;
  bool has_kernel_ = simd::in_use() != simd::InstructionSet::scalar;
};

}  // namespace

std::unique_ptr<Filter> make_transcoder(const Charset& from, const Charset& to, bool strict,
                                        Dialect dialect) {
  return std::make_unique<Codec<TranscodeMachine>>(from, to, strict, dialect);
}

}  // namespace escpipe::charset
