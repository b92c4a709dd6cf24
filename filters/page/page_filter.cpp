#include "filters/page/page_filter.hpp"

#include <algorithm>
#include <atomic>
#include <new>
#include <optional>
#include <utility>

#include "engine/core/ascii.hpp"
#include "filters/options/option_reader.hpp"

namespace escpipe::page {
namespace {

using charset::Charset;

/// The charset is chosen within so many bytes of the first that depends on it.
constexpr std::size_t window_size = std::size_t{16} * 1024;
constexpr ByteSet depends_on_charset = ascii::non_ascii | ByteSet("\x1B");

constinit std::atomic<Guesser> installed_guesser = nullptr;

/// Takes bytes off `from` while there is room in `to`.
void move_bytes(std::string_view& from, std::span<char>& to) {
  const std::size_t size = from.copy(to.data(), to.size());
  from.remove_prefix(size);
  to = to.subspan(size);
}

/// It asks `choose_charset` once its window is full. It does not wait for that where the answer is
/// plain sooner: from a mark, the transport's label, or a page that says or shows that it is UTF-8.
class PageFilter final : public Filter {
 public:
  PageFilter(const Source& source, Purpose purpose, std::unique_ptr<Consumer> consumer)
      : source_(source),
        purpose_(purpose),
        consumer_(std::move(consumer)),
        converter_(source.strict),
        evidence_(source.hints.transport ? nullptr : std::make_unique<Evidence>()) {
    reset();
  }

  Step step(std::string_view in, std::span<char> out, bool last) noexcept override {
    const std::size_t in_size = in.size();
    const std::size_t out_size = out.size();
    Status status = Status::error;
    try {
      status = run(in, out, last);
    } catch (const std::bad_alloc&) {
      error_ = {ErrorKind::limit_exceeded, start_ + converter_.offset(), "out of memory"};
      pending_ = {};
      phase_ = Phase::ended;
    }
    return {in_size - in.size(), out_size - out.size(), status};
  }

  void reset() noexcept override {
    consumer_->reset();
    if (evidence_) evidence_->start(source_.served_as);
    phase_ = leaves_alone() ? Phase::copying : Phase::byte_order_mark;
    pending_ = replay_ = {};
    charset_ = nullptr;
    start_ = window_used_ = 0;
    first_bytes_.clear();
    error_ = {};
    last_ampersand_.reset();
  }

  Error error() const noexcept override { return error_; }
  std::uint64_t escapes() const noexcept override { return consumer_->escapes(); }

  Traits traits() const noexcept override {
    if (leaves_alone())
      return {.triggers = {}, .resets_at_line_feed = true, .preserves_utf8 = true};
    Traits traits{.preserves_utf8 = true};
    const bool keeps_ascii =
        !source_.hints.transport || source_.hints.transport->is_ascii_compatible();
    if (purpose_ != Purpose::extract && keeps_ascii) {
      traits.triggers =
          depends_on_charset | ByteSet(source_.served_as == ServedAs::css ? "@" : "<&");
    }
    const bool may_copy = purpose_ == Purpose::edit && !source_.hints.transport && !has_fallback();
    traits.output_type = consumer_->output_type();
    traits.converts_documents = purpose_ == Purpose::convert;
    if (!may_copy) traits.output_charset = utf8_name;
    return traits;
  }

 private:
  enum class Phase {
    byte_order_mark,
    /// No byte so far depends on the charset.
    ascii,
    /// From the first that does, bytes wait in the window.
    waiting,
    reading,
    copying,
    /// The consumer is yet to be told of the end, or of the error.
    ending,
    ended,
  };

  bool leaves_alone() const {
    return !is_markup(source_.served_as) && purpose_ != Purpose::convert;
  }
  bool has_fallback() const { return source_.hints.fallback || source_.hints.guess; }
  std::string_view window() const { return {window_.get(), window_used_}; }

  Status run(std::string_view& in, std::span<char>& out, bool last) {
    for (;;) {
      while (!pending_.empty()) {
        move_bytes(pending_, out);
        if (!pending_.empty()) return Status::need_output;
        pending_ = consumer_->take_output();
      }
      std::string_view& bytes = replay_.empty() ? in : replay_;
      if (phase_ == Phase::ended) {
        return error_.kind == ErrorKind::none ? Status::done : Status::error;
      }
      if (phase_ == Phase::ending) {
        finish_consumer(Phase::ended);
      } else if (bytes.empty()) {
        if (!last) return Status::need_input;
        meet_the_end();
      } else if (phase_ == Phase::copying) {
        if (out.empty()) return Status::need_output;
        move_bytes(bytes, out);
      } else {
        take(bytes);
      }
    }
  }

  void take(std::string_view& bytes) {
    switch (phase_) {
      case Phase::byte_order_mark: return take_mark(bytes);
      case Phase::ascii: return take_ascii(bytes);
      case Phase::waiting: return wait(bytes);
      default: return read(bytes);
    }
  }

  void meet_the_end() {
    switch (phase_) {
      case Phase::byte_order_mark: return judge_mark();
      case Phase::waiting: return decide();
      case Phase::copying: phase_ = Phase::ended; return;
      case Phase::reading: phase_ = Phase::ending; return pass_on_converted(converter_.finish());
      default: phase_ = Phase::ending;
    }
  }

  void take_mark(std::string_view& bytes) {
    first_bytes_.push(take_slice(bytes, 1).front());
    const std::string_view start = first_bytes_.view();
    const auto may_follow = [&](const ByteOrderMark& mark) {
      return mark.bytes.size() > start.size() && mark.bytes.starts_with(start);
    };
    if (source_.converted ? !may_follow(utf8_mark)
                          : std::ranges::none_of(byte_order_marks, may_follow)) {
      judge_mark();
    }
  }

  void judge_mark() {
    replay_ = first_bytes_.view();
    const ByteOrderMark* const mark = mark_of(replay_);
    if (!mark) {
      phase_ = Phase::ascii;
      if (source_.hints.transport) read_as(*source_.hints.transport);
      return;
    }
    const Charset* const charset = mark->charset();
    if (!charset) return fail(0, "the text is UTF-32, which is not read; convert it with iconv");
    if (!charset->is_utf8() || purpose_ == Purpose::extract) {
      start_ = take_slice(replay_, mark->bytes.size()).size();
    }
    read_as(*charset);
  }

  void take_ascii(std::string_view& bytes) {
    const std::string_view plain = take_slice(bytes, finder_.find(bytes.substr(0, max_slice)));
    if (plain.empty()) return start_waiting();
    evidence_->look_for_label(plain);
    start_ += plain.size();
    pass_on(plain);
  }

  bool says_utf8() {
    const std::optional<CharsetChoice> label = evidence_->label();
    return label && label->charset->is_utf8();
  }

  void start_waiting() {
    if (says_utf8() && evidence_->label_is_final()) return read_as(charset::utf8());
    phase_ = Phase::waiting;
    checked_ = 0;
    // An XML declaration can still be outranked by a meta, but one valid character bears it out.
    characters_wanted_ = says_utf8() ? 1 : convincing_characters;
  }

  void wait(std::string_view& bytes) {
    const std::string_view more = take_slice(bytes, window_size - window_used_);
    window_used_ += more.copy(&window_[window_used_], more.size());
    if (starts_as_utf8()) return read_as(charset::utf8());
    evidence_->look_for_label(more);
    if (says_utf8() && evidence_->label_is_final()) return read_as(charset::utf8());
    if (window_used_ == window_size) decide();
  }

  /// Whether the first non-ASCII characters, as many as are wanted, are all valid UTF-8.
  bool starts_as_utf8() {
    while (characters_wanted_ > 0) {
      checked_ += finder_.find(window().substr(checked_));
      if (checked_ == window_used_) return false;
      const Character character = read_utf8(window().substr(checked_), false);
      if (character.kind != Character::valid) return false;
      checked_ += character.length;
      if (character.length > 1) --characters_wanted_;
    }
    return true;
  }

  void decide() {
    if (const auto choice = choose_charset(window(), Seen::window, source_.hints, *evidence_)) {
      return read_as(*choice->charset);
    }
    if (has_fallback() || purpose_ != Purpose::edit) return fail(start_, why_no_charset());
    replay_ = window();
    finish_consumer(Phase::copying);
  }

  const char* why_no_charset() const {
    if (has_fallback()) return "the page's charset cannot be guessed; name one with fallback=";
    return evidence_->has_unknown_label()
               ? "the page is not UTF-8 and declares an unknown charset; name one with fallback="
               : "the page is not UTF-8 and declares no charset; name one with fallback=";
  }

  void read_as(const Charset& charset) {
    charset_ = &charset;
    converter_.start(charset);
    if (window_used_ > 0) replay_ = window();
    phase_ = Phase::reading;
  }

  void read(std::string_view& bytes) {
    if (purpose_ == Purpose::edit && charset_->is_utf8()) return pass_on(take_slice(bytes));
    if (source_.strict && purpose_ == Purpose::edit && charset_->is_ascii_compatible())
      return read_to_ampersand(bytes);
    pass_on_converted(converter_.convert(bytes));
  }

  /// The consumer places its errors in the UTF-8. Each is in the reference that it has last been
  /// given the start of, so stopping after every `&` places them in the input.
  void read_to_ampersand(std::string_view& bytes) {
    std::string_view part = bytes.substr(0, max_slice);
    part = part.substr(0, std::min(part.find('&'), max_slice) + 1);
    const std::size_t size = part.size();
    const std::string_view text = converter_.convert(part);
    bytes.remove_prefix(size - part.size());
    pass_on_converted(text);
    if (text.ends_with('&')) last_ampersand_ = start_ + converter_.offset() - 1;
  }

  void pass_on_converted(std::string_view text) {
    if (source_.strict && converter_.invalid_characters() > 0) {
      fail(start_ + converter_.offset(), charset::invalid_sequence);
    }
    pass_on(text);
  }

  void pass_on(std::string_view text) {
    consumer_->read(text);
    collect();
  }

  void finish_consumer(Phase next) {
    phase_ = next;
    consumer_->finish();
    collect();
  }

  void collect() {
    pending_ = consumer_->take_output();
    const Error error = consumer_->error();
    if (error.kind == ErrorKind::none) return;
    error_ = error;
    error_.offset = last_ampersand_.value_or(error.offset);
    phase_ = Phase::ended;
  }

  /// What the consumer holds is written first.
  void fail(std::uint64_t offset, const char* cause) {
    error_ = {ErrorKind::invalid_text, offset, cause};
    phase_ = Phase::ending;
  }

  Source source_;
  Purpose purpose_;
  std::unique_ptr<Consumer> consumer_;
  Converter converter_;
  /// Null if the transport's charset makes it needless.
  std::unique_ptr<Evidence> evidence_;
  simd::ByteFinder finder_{depends_on_charset};

  Phase phase_ = Phase::byte_order_mark;
  const Charset* charset_ = nullptr;
  /// Output that the caller has had no room for yet.
  std::string_view pending_;
  Error error_;
  std::optional<std::uint64_t> last_ampersand_;

  std::unique_ptr<char[]> window_ = std::make_unique_for_overwrite<char[]>(window_size);
  std::size_t window_used_ = 0;
  /// The offset of the window in the stream.
  std::uint64_t start_ = 0;
  /// Those that may be a byte order mark.
  FixedString<4> first_bytes_;
  /// What was held, there or in the window, and is read before more input.
  std::string_view replay_;
  /// How far `starts_as_utf8` has come.
  std::size_t checked_ = 0;
  std::size_t characters_wanted_ = 0;
};

}  // namespace

Source source_of(const Options& given, const Constraints& constraints) {
  const OptionReader options(given);
  const bool guesses = ascii::equal_ignoring_case(options.value("fallback"), "auto");
  Source source{.hints = {.transport = options.charset("charset"),
                          .fallback = guesses ? nullptr : options.charset("fallback"),
                          .guess = guesses ? installed_guesser.load() : nullptr},
                .served_as = constraints.served_as,
                .strict = options.has("strict"),
                .converted = constraints.input_is_utf8};
  if (guesses && !source.hints.guess) {
    throw UsageError("fallback=auto works only in the command and in Python; name a charset");
  }
  if (source.hints.fallback && source.hints.fallback->is_utf16()) {
    throw UsageError("a fallback cannot be UTF-16, which has no ASCII; name it with charset=");
  }
  if (source.converted || !source.hints.transport) {
    source.hints.transport =
        charset::find_charset(source.converted ? utf8_name : constraints.charset);
  }
  return source;
}

void install_guesser(Guesser guesser) { installed_guesser = guesser; }

OptionType charset_option() {
  return {"charset", "LABEL", "the charset that HTTP gave, which outranks the page's own"};
}

OptionType fallback_option() {
  return {"fallback", "LABEL",
          "the charset of a page that declares none and is not UTF-8, or auto"};
}

std::unique_ptr<Filter> make_page_filter(const Source& source, Purpose purpose,
                                         std::unique_ptr<Consumer> consumer) {
  return std::make_unique<PageFilter>(source, purpose, std::move(consumer));
}

}  // namespace escpipe::page
