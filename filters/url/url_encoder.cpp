#include "filters/url/url_encoder.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <ratio>

#include "engine/core/codec.hpp"
#include "filters/charset/recoder.hpp"
#include "filters/url/percent_encode_kernel.hpp"

namespace escpipe::url {
namespace {

/// https://url.spec.whatwg.org/#percent-encode, byte by byte.
class ByteMachine {
 public:
  static constexpr std::size_t max_burst = 3;
  using Growth = std::ratio<3>;

  explicit ByteMachine(const EncodeRules& rules)
      : literal_(rules.literal), space_as_plus_(rules.space_as_plus && !literal_.contains(' ')) {
    tables_ = {simd::AsciiTable(space_as_plus_ ? literal_ | ByteSet(" ") : literal_),
               rules.lower ? "0123456789abcdef" : "0123456789ABCDEF", space_as_plus_ ? '+' : ' '};
  }

  void feed(std::uint8_t byte, std::uint64_t /*offset*/, Emitter& out) const {
    if (literal_.contains(byte)) return out.put(byte);
    if (byte == ' ' && space_as_plus_) return out.put('+');
    escape(byte, out);
  }

  void escape(std::uint8_t byte, Emitter& out) const {
    out.put('%');
    out.put(tables_.hex_digits[byte / 16]);
    out.put(tables_.hex_digits[byte % 16]);
    out.count_escape();
  }

  void finish(std::uint64_t /*offset*/, Emitter& /*out*/) {}
  void reset() {}

  Traits traits() const {
    return {.triggers = ByteSet::range(0x00, 0xFF) - literal_,
            .resets_at_line_feed = true,
            .preserves_utf8 = true};
  }

  bool kernel_may_run() const { return kernel_ != nullptr; }
  std::size_t unfinished_suffix(std::string_view /*bytes*/) const { return 0; }
  Progress run_kernel(std::string_view in, char* out) const { return kernel_(tables_, in, out); }

 private:
  ByteSet literal_;
  bool space_as_plus_;
  PercentEncodeTables tables_;
  PercentEncodeKernel kernel_ = choose_percent_encode_kernel();
};

/// https://url.spec.whatwg.org/#string-percent-encode-after-encoding
class TextMachine {
 public:
  static constexpr std::size_t max_burst = 128;
  /// Each byte that the charset writes may be escaped.
  using Growth = std::ratio<charset::Encoder::growth * 3>;

  explicit TextMachine(const EncodeRules& rules)
      : recoder_(charset::utf8(), *rules.charset, rules.dialect),
        bytes_(rules),
        dialect_(rules.dialect) {}

  void feed(std::uint8_t byte, std::uint64_t offset, Emitter& out) {
    recoder_.feed(byte, offset, Target{bytes_, dialect_, out});
  }
  void finish(std::uint64_t /*offset*/, Emitter& out) {
    recoder_.finish(Target{bytes_, dialect_, out});
  }
  void reset() { recoder_.reset(); }

  Traits traits() const {
    return recoder_.is_ascii_compatible() ? bytes_.traits() : Traits{.preserves_utf8 = true};
  }

  bool kernel_may_run() const { return bytes_.kernel_may_run() && recoder_.may_convert(); }
  std::size_t unfinished_suffix(std::string_view /*bytes*/) const { return 0; }

  Progress run_kernel(std::string_view in, char* out) {
    constexpr std::size_t block = 2048;
    std::array<char, charset::Encoder::growth * block + kernel_overrun> converted;
    Progress total;
    while (total.consumed < in.size()) {
      const Progress text = recoder_.convert(in.substr(total.consumed, block), converted.data());
      if (text.consumed == 0) break;
      std::memset(&converted[text.produced], kernel_padding, kernel_overrun);
      const Progress bytes =
          bytes_.run_kernel({converted.data(), text.produced}, out + total.produced);
      total += {text.consumed, bytes.produced - (bytes.consumed - text.produced), bytes.escapes};
    }
    return total;
  }

 private:
  struct Target {
    const ByteMachine& machine;
    charset::Dialect dialect;
    Emitter& out;

    void bytes(std::string_view bytes) {
      for (const char byte : bytes) machine.feed(byte, 0, out);
    }

    void invalid(std::uint64_t /*offset*/) {}

    void unmappable(char32_t code_point, std::uint64_t /*offset*/) {
      // .NET replaces each UTF-16 unit.
      if (dialect == charset::Dialect::dotnet) return bytes(code_point > 0xFFFF ? "??" : "?");
      machine.escape('&', out);
      machine.escape('#', out);
      out.put(digits_of(code_point, 10).view());
      machine.escape(';', out);
    }
  };

  charset::Recoder recoder_;
  ByteMachine bytes_;
  charset::Dialect dialect_;
};

}  // namespace

std::unique_ptr<Filter> make_encoder(const EncodeRules& rules) {
  if (rules.charset) return std::make_unique<Codec<TextMachine>>(rules);
  return std::make_unique<Codec<ByteMachine>>(rules);
}

}  // namespace escpipe::url
