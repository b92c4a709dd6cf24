#include "engine/records/table/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "engine/core/ascii.hpp"
#include "engine/core/utf8.hpp"
#include "engine/core/wording.hpp"
#include "engine/records/framing.hpp"

namespace escpipe::records {
namespace {

/// Every `step`th character from `first` to `last` folds to the one `shift` further on.
struct Capitals {
  char32_t first;
  char32_t last;
  int shift;
  unsigned step = 1;
};

/// From Unicode's simple case folding: the living Latin, Greek, Cyrillic and Armenian alphabets.
/// Turkish's two I's also meet the plain one.
constexpr auto capitals = std::to_array<Capitals>({
    {U'A', U'Z', 32},          {U'À', U'Ö', 32},          {U'Ø', U'Þ', 32},   {U'Ā', U'Į', 1, 2},
    {U'İ', U'İ', 'i' - 0x130}, {U'ı', U'ı', 'i' - 0x131}, {U'Ĳ', U'Ķ', 1, 2}, {U'Ĺ', U'Ň', 1, 2},
    {U'Ŋ', U'Ŷ', 1, 2},        {U'Ÿ', U'Ÿ', -121},        {U'Ź', U'Ž', 1, 2}, {U'Ə', U'Ə', 202},
    {U'Ơ', U'Ƥ', 1, 2},        {U'Ư', U'Ư', 1},           {U'Ǎ', U'Ǜ', 1, 2}, {U'Ǟ', U'Ǯ', 1, 2},
    {U'Ǹ', U'Ȟ', 1, 2},        {U'Ȣ', U'Ȳ', 1, 2},        {U'Ά', U'Ά', 38},   {U'Έ', U'Ί', 37},
    {U'Ό', U'Ό', 64},          {U'Ύ', U'Ώ', 63},          {U'Α', U'Ϋ', 32},   {U'ς', U'ς', 1},
    {U'Ѐ', U'Џ', 80},          {U'А', U'Я', 32},          {U'Ѡ', U'Ҁ', 1, 2}, {U'Ҋ', U'Ҿ', 1, 2},
    {U'Ӂ', U'Ӎ', 1, 2},        {U'Ӑ', U'Ԯ', 1, 2},        {U'Ա', U'Ֆ', 48},   {U'Ḁ', U'Ẕ', 1, 2},
    {U'Ạ', U'Ỿ', 1, 2},        {U'Ａ', U'Ｚ', 32},
});

char32_t fold(char32_t c) {
  const auto range = std::ranges::lower_bound(capitals, c, {}, &Capitals::last);
  const bool folds =
      range != capitals.end() && c >= range->first && (c - range->first) % range->step == 0;
  return folds ? c + range->shift : c;
}

std::string_view trim_spaces(std::string_view name) {
  for (std::size_t size = 0; size != name.size();) {
    size = name.size();
    name = ascii::trim(name);
    for (const std::string_view space : {"\u00A0", "\u202F", "\u3000"}) {
      if (name.starts_with(space)) name.remove_prefix(space.size());
      if (name.ends_with(space)) name.remove_suffix(space.size());
    }
  }
  return name;
}

std::u32string fold_name(std::string_view name) {
  // What is not UTF-8 is compared byte for byte, as lone surrogates that no text can have.
  constexpr char32_t stray_bytes = 0xDC00;
  std::u32string folded;
  for (name = trim_spaces(name); !name.empty();) {
    const Character c = read_utf8(name, true);
    const bool is_valid = c.kind == Character::valid;
    folded += is_valid ? fold(c.code_point) : stray_bytes + static_cast<std::uint8_t>(name[0]);
    name.remove_prefix(is_valid ? c.length : 1);
  }
  return folded;
}

bool is_name(std::string_view field) {
  return !ascii::trim(field).empty() && !std::ranges::all_of(field, ascii::is_digit);
}

/// Nothing unless `field` is a number from 1.
std::optional<std::size_t> position_of(std::string_view field) {
  std::size_t number = 0;
  if (!is_name(field)) std::from_chars(field.data(), field.data() + field.size(), number);
  return number > 0 ? std::optional(number - 1) : std::nullopt;
}

/// None unless `field` is a list of names and numbers.
std::vector<std::string_view> items_of(std::string_view field) {
  std::vector<std::string_view> items;
  if (field.find(',') == npos) return items;
  for (std::size_t start = 0, end = 0; end != npos; start = end + 1) {
    end = field.find(',', start);
    items.push_back(ascii::trim(field.substr(start, end - start)));
    if (!is_name(items.back()) && !position_of(items.back())) return {};
  }
  return items;
}

}  // namespace

ColumnFields::ColumnFields(std::span<const std::string> fields) {
  for (const std::string& field : fields) {
    add_key(field);
    const std::vector<std::string_view> items = items_of(field);
    for (const std::string_view item : items) add_key(item);
    key_ends_.push_back(keys_.size());
    if (items.empty() ? is_name(field) : std::ranges::any_of(items, is_name)) {
      named_.emplace_back(field);
    }
  }
}

void ColumnFields::add_key(std::string_view text) {
  const std::optional<std::size_t> position = position_of(text);
  if (is_name(text)) {
    by_folded_name_.emplace(fold_name(text), keys_.size());
  } else if (!position) {
    throw UsageError(fmt::format("bad field {}: expected a number from 1, or a name", quote(text)));
  }
  keys_.push_back({text, position});
}

void ColumnFields::match(std::string_view name, std::size_t position,
                         std::vector<Match>& matches) const {
  const auto [first, last] = by_folded_name_.equal_range(fold_name(name));
  for (auto each = first; each != last; ++each) matches.push_back({each->second, position});
}

ColumnFields::Selection ColumnFields::select(std::vector<Match> matches) const {
  std::ranges::sort(matches, {}, [](const Match& m) { return std::pair(m.key, m.position); });
  Selection selection;
  std::vector<Column>& columns = selection.columns;
  // Returns the index of the key's first column.
  const auto add_columns = [&](std::size_t key, std::size_t field) -> std::optional<std::size_t> {
    const std::size_t first = columns.size();
    if (keys_[key].position) columns.push_back({*keys_[key].position, field});
    for (const Match& match : std::ranges::equal_range(matches, key, {}, &Match::key)) {
      columns.push_back({match.position, field, keys_[key].text});
    }
    return first < columns.size() ? std::optional(first) : std::nullopt;
  };
  for (std::size_t field = 0, key = 0; field < key_ends_.size(); key = key_ends_[field++]) {
    std::optional<std::size_t> furthest = add_columns(key, field);
    const bool is_list = !furthest;
    bool lacks_item = false;
    while (is_list && ++key < key_ends_[field]) {
      const std::optional<std::size_t> first = add_columns(key, field);
      lacks_item |= !first;
      if (first && (!furthest || columns[*first].position > columns[*furthest].position)) {
        furthest = first;
      }
    }
    if (furthest && !lacks_item) {
      columns[*furthest].completes_field = true;
    } else {
      selection.has_all_fields = false;
    }
  }
  std::ranges::sort(columns, {}, &Column::position);
  return selection;
}

std::string ColumnCursor::name() const {
  return name_.empty() ? fmt::format("column {}", number_) : std::string(name_);
}

}  // namespace escpipe::records
