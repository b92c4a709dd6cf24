#include "engine/parallel/charset_census.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "engine/core/ascii.hpp"
#include "engine/simd/byte_finder.hpp"

namespace escpipe::parallel {
namespace {

/// How many bytes of a character can come before its last.
constexpr std::size_t look_back = 3;
/// Few enough that their counts fit in the lanes of a vector of bytes.
constexpr std::size_t counted_at_once = 240;
/// So many characters of UTF-8 out of ASCII are no accident, whatever follows.
constexpr std::int64_t conclusive_characters = 1000;

constexpr bool is_continuation(std::uint8_t byte) { return (byte & 0xC0) == 0x80; }

std::size_t find_non_ascii(std::string_view bytes) {
  static const simd::ByteFinder finder(ascii::non_ascii);
  return finder.find(bytes);
}

/// Most inputs pass through here whole, and this takes half the time of a search.
bool is_ascii_run(const char* bytes) {
  std::array<std::uint64_t, 2> bits{};
  for (std::size_t at = 0; at < counted_at_once; at += sizeof bits) {
    std::array<std::uint64_t, 2> words;
    std::memcpy(words.data(), bytes + at, sizeof words);
    bits = {bits[0] | words[0], bits[1] | words[1]};
  }
  return ((bits[0] | bits[1]) & 0x8080808080808080) == 0;
}

/// Counts the bytes after the first `look_back`, and each character at its last byte. The loop has
/// no branch, so compilers vectorise it.
void count_endings(std::string_view bytes, Utf8Counts& counts) {
  std::uint8_t non_ascii = 0, twos = 0, threes = 0, fours = 0;
  for (std::size_t i = look_back; i < bytes.size(); ++i) {
    const std::uint8_t a = bytes[i - 3], b = bytes[i - 2], c = bytes[i - 1], d = bytes[i];
    const std::uint8_t one_follows = is_continuation(d);
    const std::uint8_t two_follow = one_follows & is_continuation(c);
    const std::uint8_t three_follow = two_follow & is_continuation(b);
    // Overlong forms, surrogates and values past 10FFFF would start with these.
    const std::uint8_t bad_three = c < 0xA0 ? 0xE0 : 0xED, bad_four = b < 0x90 ? 0xF0 : 0xF4;
    non_ascii += d >> 7;
    twos += one_follows & (c >= 0xC2) & (c <= 0xDF);
    threes += two_follow & (b >= 0xE0) & (b <= 0xEF) & (b != bad_three);
    fours += three_follow & (a >= 0xF0) & (a <= 0xF4) & (a != bad_four);
  }
  counts.characters += twos + threes + fours;
  counts.strays += non_ascii - 2 * twos - 3 * threes - 4 * fours;
}

void operator+=(Utf8Counts& counts, const Utf8Counts& more) {
  counts.characters += more.characters;
  counts.strays += more.strays;
}

}  // namespace

void Utf8Counter::count(std::string_view bytes, Utf8Counts& counts) {
  std::array<char, 2 * look_back> joint{latest_[0], latest_[1], latest_[2]};
  const std::size_t first = bytes.copy(&joint[look_back], look_back);
  count_endings({joint.data(), look_back + first}, counts);
  std::copy_n(first < look_back ? &joint[first] : &bytes[bytes.size() - look_back], look_back,
              latest_.begin());

  for (std::size_t at = first; at < bytes.size(); at += counted_at_once) {
    if (bytes.size() - at >= counted_at_once && is_ascii_run(&bytes[at])) continue;
    count_endings(bytes.substr(at - look_back, look_back + counted_at_once), counts);
  }
}

/// `bytes` stand at `offset`, and any between them and the sample so far are ASCII.
void CharsetCensus::Stretch::add_to_sample(std::uint64_t offset, std::string_view bytes) {
  if (sample.empty()) {
    const std::size_t first = find_non_ascii(bytes);
    bytes.remove_prefix(first);
    sample_start = offset += first;
  }
  // The sample's last character is kept whole.
  const std::uint64_t end = sample_start + sample_size + look_back;
  if (bytes.empty() || offset >= end) return;
  sample.resize(offset - sample_start, ' ');
  sample += bytes.substr(0, end - offset);
}

void CharsetCensus::add(const Stretch& next) {
  if (input_fits_) return;
  total_.add_to_sample(total_.size + next.sample_start, next.sample);
  total_.in += next.in;
  total_.out += next.out;
  const std::uint64_t end = total_.sample_start + sample_size + look_back;
  const bool ends_sample = total_.size < end && total_.size + next.size >= end;
  total_.size += next.size;
  if (total_.sample.empty()) {
    if (!input_is_utf8_ && has_gained_utf8(conclusive_characters)) filters_write_utf8_ = true;
  } else if (ends_sample) {
    input_fits_ = sample_fits();
  }
}

bool CharsetCensus::sample_fits() const {
  const std::string_view sample = total_.sample;
  std::size_t size = std::min(sample.size(), sample_size);
  while (size < sample.size() && is_continuation(sample[size])) ++size;
  Utf8Counts counts;
  Utf8Counter().count(sample.substr(0, size), counts);
  return counts.fits();
}

/// Bytes of another charset are valid UTF-8 here and there, so what was gained must fit as a whole.
bool CharsetCensus::has_gained_utf8(std::int64_t characters) const {
  const Utf8Counts gain{total_.out.characters - total_.in.characters,
                        total_.out.strays - total_.in.strays};
  return gain.characters >= characters && gain.fits();
}

std::optional<std::uint64_t> CharsetCensus::start_of_other_charset() const {
  if (sample_fits() || total_.out.strays == 0) return std::nullopt;
  if (!filters_write_utf8_ && !has_gained_utf8(1)) return std::nullopt;
  return total_.sample_start;
}

void CensusTaker::note_input(std::string_view bytes) {
  if (!is_counting() || census_->input_is_utf8_) return;
  in_.count(bytes, block_.in);
  if (!block_.in.is_ascii()) block_.add_to_sample(block_.size, bytes);
  block_.size += bytes.size();
}

void CensusTaker::note_output(std::string_view bytes) {
  if (!is_counting() || (census_->filters_write_utf8_ && block_.in.is_ascii())) return;
  out_.count(bytes, block_.out);
}

void CensusTaker::end_block(Output& out) {
  if (!is_counting()) return;
  out.afterwards([census = census_, block = std::exchange(block_, {})] { census->add(block); });
}

}  // namespace escpipe::parallel
