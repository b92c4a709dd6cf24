#include "engine/records/table/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "engine/core/ascii.hpp"
#include "engine/core/utf8.hpp"
#include "engine/core/wording.hpp"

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

std::size_t position_of(std::string_view field) {
  std::size_t number = 0;
  std::from_chars(field.data(), field.data() + field.size(), number);
  if (number == 0) {
    throw UsageError(
        fmt::format("bad field {}: expected a number from 1, or a name", quote(field)));
  }
  return number - 1;
}

}  // namespace

ColumnFields::ColumnFields(std::span<const std::string> fields) {
  for (std::size_t field = 0; field < fields.size(); ++field) {
    if (is_name(fields[field])) {
      named_.push_back(field);
      by_folded_name_.emplace(fold_name(fields[field]), field);
    } else {
      numbered_.push_back({position_of(fields[field]), field});
    }
  }
}

void ColumnFields::match(std::string_view name, std::size_t position,
                         std::vector<Column>& columns) const {
  const auto [first, last] = by_folded_name_.equal_range(fold_name(name));
  for (auto each = first; each != last; ++each) columns.push_back({position, each->second});
}

std::vector<Column> ColumnFields::with_numbered(std::vector<Column> columns) const {
  columns.insert(columns.end(), numbered_.begin(), numbered_.end());
  std::ranges::sort(columns, {}, &Column::position);
  return columns;
}

std::string ColumnCursor::name() const {
  if (!fields_.empty() && is_name(fields_[field_])) return fields_[field_];
  return fmt::format("column {}", number_);
}

}  // namespace escpipe::records
