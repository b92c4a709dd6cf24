#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <ratio>
#include <string>
#include <vector>

#include <escpipe/catalogue.hpp>
#include <escpipe/codec.hpp>

#include "filters/charset/recoder.hpp"
#include "filters/options/labelled_input.hpp"
#include "filters/options/option_reader.hpp"
#include "filters/url/encode_sets.hpp"
#include "filters/url/percent_encode_kernel.hpp"

namespace escpipe::url {
namespace {

struct EncodeRules {
  /// The ASCII characters that are not escaped. Must hold '.', with which kernels are padded.
  ByteSet literal;
  /// A space is written as '+', unless it is in `literal`.
  bool space_as_plus = false;
  bool lower = false;
  /// If any, the input is UTF-8 and is converted to this first.
  const charset::Charset* charset = nullptr;
  charset::Dialect dialect = charset::Dialect::whatwg;
};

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
            .preserves_utf8 = true,
            .output_charset = utf8_name};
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
        charset_(rules.charset),
        dialect_(rules.dialect) {}

  void feed(std::uint8_t byte, std::uint64_t offset, Emitter& out) {
    recoder_.feed(byte, offset, Target{bytes_, dialect_, out});
  }
  void finish(std::uint64_t /*offset*/, Emitter& out) {
    recoder_.finish(Target{bytes_, dialect_, out});
  }
  void reset() { recoder_.reset(); }

  Traits traits() const {
    Traits traits = recoder_.is_ascii_compatible()
                        ? bytes_.traits()
                        : Traits{.preserves_utf8 = true, .output_charset = utf8_name};
    traits.converts_to = charset_->name;
    return traits;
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
  const charset::Charset* charset_;
  charset::Dialect dialect_;
};

EncodeRules encode_rules(const OptionReader& options) {
  options.combines_only("dotnet", {"charset"});
  const charset::Charset* const named = options.charset("charset");
  if (options.has("dotnet")) {
    return {.literal = literal_in::dotnet,
            .space_as_plus = true,
            .lower = true,
            .charset = named,
            .dialect = charset::Dialect::dotnet};
  }
  const EncodeSet& set =
      options.has("set") ? *std::ranges::find(encode_sets, options.value("set"), &EncodeSet::name)
                         : encode_sets.front();
  return {
      .literal = set.literal | options.characters("safe"),
      .space_as_plus = set.space_as_plus,
      .lower = options.has("lower"),
      // https://encoding.spec.whatwg.org/#get-an-output-encoding
      .charset = named && named->is_utf16() ? &charset::utf8() : named,
      .dialect =
          options.has("jis-variants") ? charset::Dialect::jis_variants : charset::Dialect::whatwg,
  };
}

FilterType::Passes make_url_encode(const Options& given, const Constraints& constraints) {
  const EncodeRules rules = encode_rules(OptionReader(given));
  if (rules.charset) return in_utf8(constraints, std::make_unique<Codec<TextMachine>>(rules));
  auto bytes = std::make_unique<Codec<ByteMachine>>(rules);
  // Without a charset the bytes are escaped as they are, but .NET always writes those of UTF-8.
  return rules.dialect == charset::Dialect::dotnet ? in_utf8(constraints, std::move(bytes))
                                                   : one_pass(std::move(bytes));
}

}  // namespace
}  // namespace escpipe::url

namespace escpipe {

FilterType url_encode_type() {
  std::vector<std::string> sets;
  sets.reserve(url::encode_sets.size());
  for (const url::EncodeSet& set : url::encode_sets) sets.emplace_back(set.name);
  return {
      .name = "url-encode",
      .help = "write percent escapes",
      .options =
          {
              {"set", "NAME", "which characters to escape; the default is component", sets},
              {"safe", "CHARS", "these ASCII characters stay literal too"},
              {"lower", "", "write hex digits in lower case"},
              {"charset", "LABEL", "convert from UTF-8 to this charset first"},
              {"jis-variants", "", std::string(charset::jis_variants_help)},
              {"dotnet", "", "do exactly as HttpUtility.UrlEncode"},
          },
      .make = url::make_url_encode,
      .escapes_any_byte = true,
  };
}

}  // namespace escpipe
