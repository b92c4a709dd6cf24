#include "filters/url/auto_decoder.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <new>
#include <optional>
#include <string>
#include <utility>

#include <escpipe/codec.hpp>

#include "engine/core/ascii.hpp"
#include "engine/simd/byte_finder.hpp"
#include "filters/charset/guess/guess.hpp"
#include "filters/url/character_reader.hpp"
#include "filters/url/url_decoder.hpp"

namespace escpipe::url {
namespace {

using charset::Charset;

constexpr std::size_t longest_line = 1 << 20;
constexpr std::size_t longest_run_of_lines = 8192;

/// Null if no charset fits, and nothing if the value reads the same in all of them.
using Choice = std::optional<const Charset*>;

/// UTF-16 counts for nothing: a page in it sends its forms as UTF-8.
const Charset* charset_hinted_by(std::string_view label) {
  for (const std::string_view euc : {"euc", "eucjp", "euc_jp"}) {
    if (ascii::equal_ignoring_case(label, euc)) return charset::find_charset("EUC-JP");
  }
  const Charset* const named = charset::find_charset(label);
  return named && !named->is_utf16() ? named : nullptr;
}

bool declares_charset(std::string_view parameter) {
  return std::ranges::any_of(std::array{"ie", "ei", "charset", "encoding"}, [&](const char* name) {
    return ascii::equal_ignoring_case(parameter, name);
  });
}

/// The first parameter, such as "ie=sjis", that names a charset; or null.
const Charset* hint_in(std::string_view value) {
  constexpr std::string_view separators = "?&;#=/\", \t\r\n";
  for (std::size_t at = value.find('='); at != value.npos; at = value.find('=', at + 1)) {
    const std::string_view before = value.substr(0, at);
    const std::string_view after = value.substr(at + 1);
    if (!declares_charset(before.substr(before.find_last_of(separators) + 1))) continue;
    if (const Charset* hint = charset_hinted_by(after.substr(0, after.find_first_of(separators))))
      return hint;
  }
  return nullptr;
}

/// Removes the first part from `value`, with its delimiter, and returns that.
std::string_view take_part(std::string_view& value) {
  std::size_t size = 0;
  while (size < value.size() && !part_delimiters.contains(value[size])) ++size;
  const std::string_view part = value.substr(0, size + 1);
  value.remove_prefix(part.size());
  return part;
}

DecodeRules rules_for(DecodeRules rules, const Charset* charset) {
  // Where no charset fits, a strict filter fails as UTF-8 would.
  const bool fails = rules.on_invalid == DecodeRules::OnInvalid::fail;
  rules.charset = !charset && fails ? &charset::utf8() : charset;
  if (!rules.charset) rules.keep = rules.keep | ascii::non_ascii;
  return rules;
}

class AutoDecoder final : public Filter {
 public:
  AutoDecoder(const DecodeRules& rules, bool whole_values)
      : rules_(rules), whole_values_(whole_values) {}

  Step step(std::string_view in, std::span<char> out, bool last) noexcept override {
    const std::size_t in_size = in.size();
    const std::size_t out_size = out.size();
    Status status = Status::error;
    try {
      status = run(in, out, last);
    } catch (const std::bad_alloc&) {
      error_ = {ErrorKind::limit_exceeded, offset_, "no memory to hold this value"};
    }
    return {in_size - in.size(), out_size - out.size(), status};
  }

  void reset() noexcept override {
    value_.clear();
    decoder_ = nullptr;
    next_choice_.reset();
    offset_ = escapes_ = left_encoded_ = 0;
    error_ = {};
  }

  Error error() const noexcept override { return error_; }
  std::uint64_t escapes() const noexcept override { return escapes_; }
  std::uint64_t left_encoded() const noexcept override { return left_encoded_; }

  Traits traits() const noexcept override {
    // ESC begins the shifts of ISO-2022-JP, which a hint may name.
    const ByteSet triggers(rules_.plus ? "%\x1B+" : "%\x1B");
    return {.triggers = rules_.literals_are_utf8 ? triggers : triggers | ascii::non_ascii,
            .resets_at_line_feed = !whole_values_,
            .preserves_utf8 = rules_.literals_are_utf8,
            .converts_to = utf8_name};
  }

 private:
  Status run(std::string_view& in, std::span<char>& out, bool last) {
    while (error_.kind == ErrorKind::none) {
      if (value_.empty() && !whole_values_) copy_plain_lines(in, out);
      if (!decoder_) in.remove_prefix(gather(in, last));
      if (error_.kind != ErrorKind::none) break;
      if (!decoder_) return last ? Status::done : Status::need_input;

      const Step step = decoder_->step(unread_, out, true);
      unread_.remove_prefix(step.consumed);
      out = out.subspan(step.produced);
      if (step.status == Status::need_output) return step.status;
      end_stretch();
    }
    return Status::error;
  }

  /// Made on first use, since a hint may name any charset. Null stands for none.
  Filter& decoder_for(const Charset* charset) {
    std::unique_ptr<Filter>& decoder = decoders_[charset];
    if (!decoder) decoder = make_decoder(rules_for(rules_, charset));
    return *decoder;
  }

  /// Most lines of a log have nothing to decode, and need not be held.
  void copy_plain_lines(std::string_view& in, std::span<char>& out) {
    const std::string_view window = in.substr(0, std::min(out.size(), longest_line));
    const std::size_t size = window.substr(0, triggers_.find(window)).rfind('\n') + 1;
    out = out.subspan(in.copy(out.data(), size));
    in.remove_prefix(size);
    offset_ += size;
  }

  /// Takes input up to the end of the value, and once that is whole, chooses its decoder.
  std::size_t gather(std::string_view in, bool last) {
    const std::size_t line_feed = whole_values_ ? std::string_view::npos : in.find('\n');
    const bool ends_line = line_feed != std::string_view::npos;
    if (!whole_values_ && value_.size() + std::min(line_feed, in.size()) > longest_line) {
      error_ = {ErrorKind::limit_exceeded, offset_, "charset=auto needs lines of at most 1 MiB"};
      return 0;
    }
    std::size_t size = ends_line ? line_feed + 1 : in.size();
    value_ += in.substr(0, size);
    if (!ends_line && (!last || value_.empty())) return size;

    const Choice choice = next_choice_ ? std::exchange(next_choice_, {}) : choose(value_);
    const Charset* const charset = choice.value_or(&charset::utf8());
    if (!charset) {
      begin_parts();
      return size;
    }
    if (charset->is_ascii_compatible()) size += gather_alike(in.substr(size), charset);
    later_parts_ = {};
    begin_stretch(value_, charset);
    return size;
  }

  /// For a value that no one charset fits, such as a path in UTF-8 with a query in Shift_JIS.
  void begin_parts() {
    other_parts_.clear();
    for (std::string_view rest = value_; !rest.empty();) {
      const std::string_view bytes = bytes_in_question(take_part(rest));
      if (!utf8_.is_valid(bytes)) other_parts_ += bytes;
    }
    other_charset_ = guesser_.guess(other_parts_, hint_in(value_));
    if (!other_charset_) ++left_encoded_;
    later_parts_ = value_;
    begin_next_part();
  }

  void begin_next_part() {
    const std::string_view part = take_part(later_parts_);
    begin_stretch(part,
                  utf8_.is_valid(bytes_in_question(part)) ? &charset::utf8() : other_charset_);
  }

  void begin_stretch(std::string_view text, const Charset* charset) {
    decoder_ = &decoder_for(charset);
    decoder_->reset();
    unread_ = text;
    stretch_size_ = text.size();
  }

  /// Also takes the next lines while `charset` suits them, since kernels are slow on short input.
  std::size_t gather_alike(std::string_view in, const Charset* charset) {
    in = in.substr(0, longest_run_of_lines);
    std::size_t size = 0;
    while (const std::size_t length = in.substr(size).find('\n') + 1) {
      const std::string_view line = in.substr(size, length);
      if (length > 1 && triggers_.find(line) == length) break;
      if (const Choice choice = choose(line); choice && *choice != charset) {
        next_choice_ = choice;
        break;
      }
      size += length;
    }
    value_ += in.substr(0, size);
    return size;
  }

  void end_stretch() {
    error_ = decoder_->error();
    if (error_.kind != ErrorKind::none) error_.offset += offset_;
    escapes_ += decoder_->escapes();
    offset_ += stretch_size_;
    if (!later_parts_.empty()) return begin_next_part();
    value_.clear();
    decoder_ = nullptr;
  }

  Choice choose(std::string_view value) {
    const std::string_view bytes = bytes_in_question(value);
    if (beyond_ascii_.find(bytes) == bytes.size()) return std::nullopt;
    return guesser_.guess(bytes, hint_in(value));
  }

  /// The value as bytes, less the literal text that no charset will be applied to.
  std::string_view bytes_in_question(std::string_view source) {
    if (rules_.literals_are_utf8) {
      escapes_only_ = source;
      std::ranges::replace_if(escapes_only_, std::not_fn(ascii::is_ascii), ' ');
      source = escapes_only_;
    }
    // The kernel works best with room to spare.
    if (bytes_.size() < source.size() + 2 * kernel_overrun)
      bytes_.resize(source.size() + 2 * kernel_overrun);
    to_bytes_->reset();
    return {bytes_.data(), to_bytes_->step(source, bytes_, true).produced};
  }

  DecodeRules rules_;
  bool whole_values_;
  std::map<const Charset*, std::unique_ptr<Filter>> decoders_;
  simd::ByteFinder triggers_{traits().triggers};
  /// Without these bytes, a value reads the same in every charset that could be chosen.
  simd::ByteFinder beyond_ascii_{ascii::non_ascii | ByteSet("\x1B")};
  std::unique_ptr<Filter> to_bytes_ = make_decoder({});
  charset::Guesser guesser_;
  charset::Utf8Validator utf8_;

  std::string value_;
  std::string escapes_only_;
  std::string bytes_;
  /// Set from when `value_` is whole until it is written.
  Filter* decoder_ = nullptr;
  /// What it has yet to read of its stretch, which is all of `value_` or one part.
  std::string_view unread_;
  std::size_t stretch_size_ = 0;
  std::string_view later_parts_;
  /// The bytes of the parts that are not UTF-8, and the charset that they fit together, if any.
  std::string other_parts_;
  const Charset* other_charset_ = nullptr;
  /// For the line after `value_`, if that has been looked at.
  Choice next_choice_;
  /// Of the stretch.
  std::uint64_t offset_ = 0;
  std::uint64_t escapes_ = 0;
  std::uint64_t left_encoded_ = 0;
  Error error_;
};

}  // namespace

std::unique_ptr<Filter> make_auto_decoder(const DecodeRules& rules, bool whole_values) {
  return std::make_unique<AutoDecoder>(rules, whole_values);
}

}  // namespace escpipe::url
