#include "filters/url/part_normalizer.hpp"

#include <array>
#include <cstring>
#include <utility>

#include "engine/simd/byte_finder.hpp"
#include "filters/url/character_reader.hpp"

namespace escpipe::url {
namespace {

/// A part is judged on so much input, from its first byte that is not ASCII.
constexpr std::size_t judged_size = 4096;

/// Tells for each part of a URL whether it is UTF-8, or in the target charset already.
class PartJudge {
 public:
  enum class Verdict {
    pending,
    /// Whatever held for the text before will do.
    as_before,
    /// These two hold from where the verdict was first pending.
    convert,
    keep,
  };

  PartJudge(const NormalizeRules& rules, bool said_to_be_utf8)
      : decoder_(*rules.to),
        encoder_(charset::make_encoder(*rules.to, rules.dialect)),
        said_to_be_utf8_(said_to_be_utf8) {}

  /// Whether the part has been ASCII so far.
  bool is_idle() const { return part_.judged == 0 && !part_.settled; }

  /// Takes literal ASCII, while it is idle.
  void pass(std::string_view text) {
    constexpr ByteSet telling = part_delimiters | ascii::alphanumerics;
    while (!text.empty() && !telling.contains(text.back())) text.remove_suffix(1);
    if (!text.empty()) part_.plainly_utf8 = ascii::is_alphanumeric(text.back());
  }

  /// Takes the next character, as UTF-8 reads it.
  Verdict take(const SpelledCharacter& spelled) {
    const char32_t code_point = spelled.character.code_point;
    if (code_point < 0x80 && spelled.length == 1 && part_delimiters.contains(code_point))
      return end_part();
    if (part_.settled) return Verdict::as_before;

    if (code_point < 0x80 || spelled.form != SpelledCharacter::Form::bytes) {
      part_.plainly_utf8 |= code_point < 0x80 && ascii::is_alphanumeric(code_point);
      if (is_idle()) return Verdict::as_before;
    } else if (spelled.character.kind == Character::invalid) {
      return settle(Verdict::keep);
    } else if (!part_.plainly_utf8) {
      weigh(code_point);
    }
    part_.judged += spelled.length;
    return part_.judged < judged_size ? Verdict::pending : settle(for_valid_utf8());
  }

  Verdict end_part() {
    const Verdict verdict = is_idle() || part_.settled ? Verdict::as_before : for_valid_utf8();
    part_ = {};
    return verdict;
  }

 private:
  struct Part {
    std::size_t judged = 0;
    bool settled = false;
    /// It has an ASCII letter or digit, or a character whose bytes are not one of the target's.
    bool plainly_utf8 = false;
    /// As UTF-8 it has a character that the target lacks: C5 B9 is a Polish letter, or a kanji.
    bool unmappable = false;
  };

  void weigh(char32_t code_point) {
    const ShortText bytes = charset::to_utf8(code_point);
    part_.plainly_utf8 = said_to_be_utf8_ || bytes.size() != 2 || !is_one_character(bytes.view());
    if (!part_.plainly_utf8) part_.unmappable |= encoder_->write(code_point).empty();
  }

  bool is_one_character(std::string_view bytes) {
    const Character character = decoder_.read(bytes, true);
    return character.kind == Character::valid && character.length == bytes.size();
  }

  Verdict for_valid_utf8() const {
    return part_.unmappable && !part_.plainly_utf8 ? Verdict::keep : Verdict::convert;
  }

  Verdict settle(Verdict verdict) {
    part_.settled = true;
    return verdict;
  }

  charset::Decoder decoder_;
  std::unique_ptr<charset::Encoder> encoder_;
  bool said_to_be_utf8_;
  Part part_;
};

/// Looks ahead through a window, and gives each stretch of parts to one of two normalizers as a
/// stream of its own.
class PartNormalizer final : public Filter {
 public:
  PartNormalizer(const NormalizeRules& rules, bool said_to_be_utf8)
      : converter_(make_normalizer(rules)),
        keeper_(make_normalizer(rules.already_converted())),
        reader_(charset::utf8(), rules.unicode, rules.literals_are_utf8),
        judge_(rules, said_to_be_utf8) {}

  Step step(std::string_view in, std::span<char> out, bool last) noexcept override {
    const std::size_t in_size = in.size();
    const std::size_t out_size = out.size();
    for (;;) {
      const bool has_all = last && in.empty();
      look_ahead(has_all);
      const bool changes = next_ != current_;
      const Step step = current_->step(between(written_, decided_), out, changes || has_all);
      written_ += step.consumed;
      out = out.subspan(step.produced);
      if (step.status == Status::done && changes) {
        change_over();
      } else if (step.status == Status::need_input && !in.empty()) {
        in.remove_prefix(refill(in));
      } else {
        return {in_size - in.size(), out_size - out.size(), step.status};
      }
    }
  }

  void reset() noexcept override {
    current_->reset();
    current_ = next_ = converter_.get();
    judge_.end_part();
    written_ = decided_ = scanned_ = size_ = 0;
    window_offset_ = stretch_offset_ = earlier_escapes_ = 0;
  }

  Error error() const noexcept override {
    Error error = current_->error();
    if (error.kind != ErrorKind::none) error.offset += stretch_offset_;
    return error;
  }
  std::uint64_t escapes() const noexcept override { return earlier_escapes_ + current_->escapes(); }
  Traits traits() const noexcept override { return converter_->traits(); }

 private:
  std::string_view between(std::size_t first, std::size_t end) const {
    return {window_.data() + first, end - first};
  }

  /// Stops at the window's end, or when a part needs the other normalizer.
  void look_ahead(bool has_all) {
    while (next_ == current_) {
      if (judge_.is_idle()) skip_ascii();
      if (scanned_ == size_) {
        if (has_all) obey(judge_.end_part());
        return;
      }
      const SpelledCharacter spelled = reader_.read(between(scanned_, size_), has_all);
      if (spelled.character.kind == Character::incomplete) return;
      scanned_ += spelled.length;
      obey(judge_.take(spelled));
    }
  }

  void skip_ascii() {
    const std::size_t end = scanned_ + beyond_ascii_.find(between(scanned_, size_));
    judge_.pass(between(scanned_, end));
    decided_ = scanned_ = end;
  }

  void obey(PartJudge::Verdict verdict) {
    using enum PartJudge::Verdict;
    if (verdict == pending) return;
    if (verdict != as_before) next_ = (verdict == keep ? keeper_ : converter_).get();
    if (next_ == current_) decided_ = scanned_;
  }

  void change_over() {
    earlier_escapes_ += current_->escapes();
    std::exchange(current_, next_)->reset();
    stretch_offset_ = window_offset_ + written_;
    decided_ = scanned_;
  }

  /// Returns how much of `in` it took.
  std::size_t refill(std::string_view in) {
    if (const std::size_t dropped = std::exchange(written_, 0); dropped > 0) {
      std::memmove(window_.data(), window_.data() + dropped, size_ - dropped);
      window_offset_ += dropped;
      decided_ -= dropped;
      scanned_ -= dropped;
      size_ -= dropped;
    }
    const std::size_t taken = in.copy(window_.data() + size_, window_.size() - size_);
    size_ += taken;
    return taken;
  }

  std::unique_ptr<Filter> converter_;
  std::unique_ptr<Filter> keeper_;
  CharacterReader reader_;
  PartJudge judge_;
  simd::ByteFinder beyond_ascii_{ascii::non_ascii | ByteSet("%")};

  /// For the input up to `decided_`, and for that from there to `scanned_`.
  Filter* current_ = converter_.get();
  Filter* next_ = current_;
  /// Places in the window, in order.
  std::size_t written_ = 0;
  std::size_t decided_ = 0;
  std::size_t scanned_ = 0;
  std::size_t size_ = 0;
  /// Where in the stream the window and the input of `current_` begin.
  std::uint64_t window_offset_ = 0;
  std::uint64_t stretch_offset_ = 0;
  std::uint64_t earlier_escapes_ = 0;
  std::array<char, 2 * judged_size> window_;
};

}  // namespace

std::unique_ptr<Filter> make_part_normalizer(const NormalizeRules& rules, bool said_to_be_utf8) {
  return std::make_unique<PartNormalizer>(rules, said_to_be_utf8);
}

}  // namespace escpipe::url
