#include "filters/url/auto_decoder.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <new>
#include <optional>
#include <string>

#include "engine/core/ascii.hpp"
#include "filters/charset/guess.hpp"
#include "filters/url/url_decoder.hpp"

namespace escpipe::url {
namespace {

using charset::Guess;

constexpr std::size_t longest_line = 1 << 20;

std::optional<Guess> guess_named(std::string_view label) {
  for (const std::string_view euc : {"euc", "eucjp", "euc_jp"}) {
    if (ascii::equal_ignoring_case(label, euc)) return Guess::euc_jp;
  }
  const charset::Charset* const named = charset::find_charset(label);
  if (!named) return std::nullopt;
  switch (named->kind) {
    case charset::Charset::Kind::utf8: return Guess::utf8;
    case charset::Charset::Kind::shift_jis: return Guess::shift_jis;
    case charset::Charset::Kind::euc_jp: return Guess::euc_jp;
    default: return std::nullopt;
  }
}

bool declares_charset(std::string_view parameter) {
  return std::ranges::any_of(std::array{"ie", "ei", "charset", "encoding"}, [&](const char* name) {
    return ascii::equal_ignoring_case(parameter, name);
  });
}

/// The first parameter, such as "ie=sjis", that names one of the three charsets.
std::optional<Guess> hint_in(std::string_view value) {
  constexpr std::string_view separators = "?&;#=/\", \t\r\n";
  for (std::size_t at = value.find('='); at != value.npos; at = value.find('=', at + 1)) {
    const std::string_view before = value.substr(0, at);
    const std::string_view after = value.substr(at + 1);
    if (!declares_charset(before.substr(before.find_last_of(separators) + 1))) continue;
    if (const auto hint = guess_named(after.substr(0, after.find_first_of(separators))))
      return hint;
  }
  return std::nullopt;
}

class AutoDecoder final : public Filter {
 public:
  AutoDecoder(DecodeRules rules, bool whole_values)
      : whole_values_(whole_values), literals_are_utf8_(rules.literals_are_utf8) {
    for (const Guess guess : {Guess::utf8, Guess::shift_jis, Guess::euc_jp}) {
      rules.charset = &charset::charset_of(guess);
      decoder_for(guess) = make_decoder(rules);
    }
    // Where no charset fits, a strict filter fails as UTF-8 would.
    rules.charset = rules.on_invalid == DecodeRules::OnInvalid::fail ? &charset::utf8() : nullptr;
    if (!rules.charset) rules.keep = rules.keep | ascii::non_ascii;
    decoder_for(Guess::none) = make_decoder(rules);
  }

  Step step(std::string_view in, std::span<char> out, bool last) noexcept override {
    Step total;
    try {
      while (error_.kind == ErrorKind::none) {
        if (!decoder_) total.consumed += gather(in.substr(total.consumed), last);
        if (error_.kind != ErrorKind::none) break;
        if (!decoder_)
          return {total.consumed, total.produced, last ? Status::done : Status::need_input};

        const Step step = decoder_->step(unread_, out.subspan(total.produced), true);
        unread_.remove_prefix(step.consumed);
        total.produced += step.produced;
        if (step.status == Status::need_output)
          return {total.consumed, total.produced, step.status};
        end_value();
      }
    } catch (const std::bad_alloc&) {
      error_ = {ErrorKind::limit_exceeded, offset_, "no memory to hold this value"};
    }
    return {total.consumed, total.produced, Status::error};
  }

  void reset() noexcept override {
    value_.clear();
    decoder_ = nullptr;
    offset_ = escapes_ = 0;
    error_ = {};
  }

  Error error() const noexcept override { return error_; }
  std::uint64_t escapes() const noexcept override { return escapes_; }

  Traits traits() const noexcept override {
    const Traits legacy = decoders_[static_cast<std::size_t>(Guess::shift_jis)]->traits();
    return {legacy.triggers, !whole_values_, literals_are_utf8_};
  }

 private:
  std::unique_ptr<Filter>& decoder_for(Guess guess) {
    return decoders_[static_cast<std::size_t>(guess)];
  }

  /// Takes input up to the end of the value, and once that is whole, chooses its decoder.
  std::size_t gather(std::string_view in, bool last) {
    const std::size_t line_feed = whole_values_ ? std::string_view::npos : in.find('\n');
    const bool ends_line = line_feed != std::string_view::npos;
    if (!whole_values_ && value_.size() + std::min(line_feed, in.size()) > longest_line) {
      error_ = {ErrorKind::limit_exceeded, offset_, "charset=auto needs lines of at most 1 MiB"};
      return 0;
    }
    if (ends_line) in = in.substr(0, line_feed + 1);
    value_ += in;
    if (ends_line || (last && !value_.empty())) {
      decoder_ = decoder_for(choose()).get();
      decoder_->reset();
      unread_ = value_;
    }
    return in.size();
  }

  void end_value() {
    error_ = decoder_->error();
    if (error_.kind != ErrorKind::none) error_.offset += offset_;
    escapes_ += decoder_->escapes();
    offset_ += value_.size();
    value_.clear();
    decoder_ = nullptr;
  }

  Guess choose() {
    const std::string_view bytes = bytes_in_question();
    if (std::ranges::all_of(bytes, ascii::is_ascii)) return Guess::utf8;
    const std::optional<Guess> hint = hint_in(value_);
    if (hint && guesser_.is_valid(*hint, bytes)) return *hint;
    return guesser_.guess(bytes);
  }

  /// The value as bytes, less the literal text that no charset will be applied to.
  std::string_view bytes_in_question() {
    std::string_view source = value_;
    if (literals_are_utf8_) {
      escapes_only_ = value_;
      std::ranges::replace_if(escapes_only_, std::not_fn(ascii::is_ascii), ' ');
      source = escapes_only_;
    }
    bytes_.resize(source.size());
    to_bytes_->reset();
    return {bytes_.data(), to_bytes_->step(source, bytes_, true).produced};
  }

  bool whole_values_;
  bool literals_are_utf8_;
  std::array<std::unique_ptr<Filter>, 4> decoders_;
  std::unique_ptr<Filter> to_bytes_ = make_decoder({});
  charset::Guesser guesser_;

  std::string value_;
  std::string escapes_only_;
  std::string bytes_;
  /// Set from when `value_` is whole until it is written.
  Filter* decoder_ = nullptr;
  std::string_view unread_;
  /// Of `value_`.
  std::uint64_t offset_ = 0;
  std::uint64_t escapes_ = 0;
  Error error_;
};

}  // namespace

std::unique_ptr<Filter> make_auto_decoder(const DecodeRules& rules, bool whole_values) {
  return std::make_unique<AutoDecoder>(rules, whole_values);
}

}  // namespace escpipe::url
