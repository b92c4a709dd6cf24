// The attributes of a start tag: which are wanted, their values, and the machine that reads them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/hash.hpp"
#include "filters/html/reference_rules.hpp"
#include "filters/page/output_buffer.hpp"
#include "filters/page/parse/tokenizer.hpp"

namespace escpipe::page {

struct Attribute {
  /// Only so much of a value is read.
  static constexpr std::size_t max_size = std::size_t{128} * 1024;

  /// Its name's.
  std::uint64_t key = 0;
  /// As it is written, without its quotes. `kernel_overrun` bytes after it may be read.
  std::string_view written;

  bool may_be_cut() const { return written.size() == max_size; }

  /// As the parser has it, with references decoded. It may be a view of `storage`.
  std::string_view value(std::string& storage, const html::ReferenceRules& rules = {}) const;
};

/// The wanted attributes of one tag, and perhaps some others, in order. No name is repeated.
class Attributes : public std::span<const Attribute> {
 public:
  using span::span;

  const Attribute* find(std::uint64_t key) const {
    const auto found = std::ranges::find(*this, key, &Attribute::key);
    return found == end() ? nullptr : &*found;
  }
  const Attribute* find(const Name& name) const { return find(name.key()); }

  std::optional<std::string_view> value(const Name& name, std::string& storage) const {
    const Attribute* const found = find(name);
    return found ? std::optional(found->value(storage)) : std::nullopt;
  }
};

/// Which attributes a sink reads. The others cost nothing.
class WantedAttributes {
 public:
  void add(const Name& element, const Name& attribute);
  void add_for_all(const Name& attribute);
  /// For all elements but `a` and some that never show text.
  void add_for_layout(const Name& attribute);

  /// It errs only towards yes.
  bool any_of(const Name& element) const {
    const std::size_t bucket = bucket_of(element.key());
    return (elements_ >> bucket % 64 & 1) != 0 ||
           (for_layout_ && not_layout[bucket] != element.key());
  }
  bool has(std::uint64_t attribute) const {
    const std::uint64_t held = buckets_[bucket_of(attribute)];
    return held == crowded ? std::ranges::find(attributes_, attribute) != attributes_.end()
                           : held == attribute;
  }
  std::size_t size() const { return attributes_.size(); }
  std::size_t longest_name() const { return longest_name_; }

 private:
  using Buckets = std::array<std::uint64_t, 128>;
  static constexpr std::size_t bucket_of(std::uint64_t key) { return scrambled(key) >> 57; }
  /// No key: the bucket has several.
  static constexpr std::uint64_t crowded = 1;
  static const Buckets not_layout;

  void add_name(const Name& attribute);

  std::uint64_t elements_ = 0;
  bool for_layout_ = false;
  Buckets buckets_{};
  std::vector<std::uint64_t> attributes_;
  std::size_t longest_name_ = 0;
};

/// Collects the wanted attributes of one tag after another. It follows a tokenizer, or is given
/// slices by a kernel that has the whole tag in view.
class AttributeReader {
 public:
  explicit AttributeReader(WantedAttributes wanted);

  const WantedAttributes& wanted() const { return wanted_; }

  /// Forgets the last tag's.
  void clear() { size_ = met_ = 0; }

  /// Keeps a view of the value, if the attribute is wanted and the first of its name.
  bool add(std::uint64_t key, std::string_view written) {
    // Few branches, since they could not be foreseen.
    const std::uint64_t bit = std::uint64_t{1} << (scrambled(key) >> 58);
    if ((met_ & bit) != 0 && attributes().find(key)) return false;
    met_ |= bit;
    found_[size_] = {key, written};
    const bool is_wanted = wanted_.has(key);
    size_ += is_wanted;
    return is_wanted;
  }

  /// Takes a byte that `tokenizer` has just been fed.
  void follow(std::uint8_t byte, Tokenizer::Event event, const Tokenizer& tokenizer) {
    if (state_ != State::idle || event == Tokenizer::Event::tag_name) {
      follow_tag(byte, event, tokenizer.tag());
    } else if (event == Tokenizer::Event::tag) {
      clear();
    }
  }

  /// Takes bytes that would leave `tokenizer` as it is.
  void follow(std::string_view run, const Tokenizer& tokenizer);

  /// In place of `follow` at a byte of a value, which is then not kept: the key of its attribute,
  /// or 0 if that is not wanted or is repeated.
  std::uint64_t owner_of_value();

  /// Once the tag has ended. Valid until the next one begins.
  Attributes attributes() const { return {found_.data(), size_}; }

  void reset() { state_ = State::idle; }

 private:
  enum class State : std::uint8_t { idle, passing, in_name, in_value };

  void follow_tag(std::uint8_t byte, Tokenizer::Event event, const Tag& read);
  void end_name();
  void add_to_value(std::string_view bytes);

  WantedAttributes wanted_;
  std::vector<Attribute> found_;
  std::size_t size_ = 0;
  /// A bit for the hash of each name in the tag.
  std::uint64_t met_ = 0;

  State state_ = State::idle;
  Name name_;
  /// The values that have been followed, one after another, and where each begins.
  OutputBuffer values_{4096};
  std::vector<std::size_t> starts_;
};

}  // namespace escpipe::page
