#pragma once

#include <cstddef>
#include <cstdint>
#include <ratio>
#include <string_view>

#include "engine/core/codec.hpp"
#include "engine/simd/byte_finder.hpp"
#include "filters/charset/utf8.hpp"
#include "filters/url/decode_rules.hpp"
#include "filters/url/escape_scanner.hpp"
#include "filters/url/percent_decode_kernel.hpp"

namespace escpipe::url {

/// Writes a token that needs no charset.
[[gnu::always_inline]] inline void write_token(const Token& token, const DecodeRules& rules,
                                               Emitter& out) {
  if (rules.strict && token.kind == Token::stray) {
    out.fail(ErrorKind::malformed_escape, token.offset,
             "malformed escape: '%' without two hex digits");
  } else if (rules.strict && token.kind == Token::lone_surrogate) {
    out.fail(ErrorKind::malformed_escape, token.offset, "malformed escape: a lone surrogate");
  } else if (token.escape.empty()) {
    out.put(token.value);
  } else if (rules.keeps(token.value)) {
    out.put(token.escape);
  } else {
    token.kind == Token::byte ? out.put(token.value)
                              : out.put(charset::to_utf8(token.value).view());
    out.count_escape();
  }
}

/// url-decode without a charset: each escape is one byte.
class ByteDecoder {
 public:
  static constexpr std::size_t max_burst = 16;
  using Growth = std::ratio<1>;

  explicit ByteDecoder(const DecodeRules& rules)
      : rules_(rules),
        scanner_(rules.plus, rules.unicode),
        kernel_({.plus = rules.plus,
                 .keep = rules.keep,
                 .stop_at_stray = rules.strict || rules.unicode}) {}

  void feed(std::uint8_t byte, std::uint64_t offset, Emitter& out) {
    scanner_.feed(byte, offset, [&](const Token& token) { write_token(token, rules_, out); });
  }
  void finish(std::uint64_t /*offset*/, Emitter& out) {
    scanner_.flush([&](const Token& token) { write_token(token, rules_, out); });
  }
  void reset() { scanner_.reset(); }

  Traits traits() const {
    return {.triggers = ByteSet(rules_.plus ? "%+" : "%"),
            .resets_at_line_feed = true,
            .preserves_utf8 = rules_.keeps(0x80)};
  }

  bool kernel_may_run() const { return kernel_ && scanner_.idle(); }
  std::size_t unfinished_suffix(std::string_view bytes) const {
    return PercentDecodeKernel::unfinished_suffix(bytes);
  }
  std::size_t copy_unchanged(std::string_view in, char* out) const {
    return triggers_.copy_until(in, out);
  }
  Progress run_kernel(std::string_view in, char* out) const { return kernel_.run(in, out); }

 private:
  DecodeRules rules_;
  EscapeScanner scanner_;
  PercentDecodeKernel kernel_;
  simd::ByteFinder triggers_{traits().triggers};
};

}  // namespace escpipe::url
