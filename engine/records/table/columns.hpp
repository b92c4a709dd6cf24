// Which columns of a table or a log the fields select.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/records/editor.hpp"

namespace escpipe::records {

struct Column {
  /// From 0.
  std::size_t position = 0;
  /// Which of `Options::fields` selects it.
  std::size_t field = 0;
  /// As the field has it. Empty for a number.
  std::string_view name;
  /// A row that reaches this column has all that the field asks for.
  bool completes_field = false;
};

/// Fields that are numbers from 1, names, or lists of those with commas between. A field that is
/// the name of a column is no list.
class ColumnFields {
 public:
  /// A name in a field, and a column that has it.
  struct Match {
    std::size_t key;
    std::size_t position;
  };

  /// `fields` must outlive it. Throws `UsageError`.
  explicit ColumnFields(std::span<const std::string> fields);

  /// The fields that select nothing without a header.
  const std::vector<std::string_view>& named() const { return named_; }
  /// Whether a header could change what any field selects.
  bool heeds_header() const { return !by_folded_name_.empty(); }

  /// Adds a match for each name that is `name`, whatever its letter case and surrounding spaces.
  void match(std::string_view name, std::size_t position, std::vector<Match>& matches) const;

  struct Selection {
    /// In the order of their positions.
    std::vector<Column> columns;
    bool has_all_fields = true;
  };
  Selection select(std::vector<Match> matches = {}) const;

 private:
  /// A field as a whole, or an item of its list.
  struct Key {
    std::string_view text;
    /// Of a number.
    std::optional<std::size_t> position;
  };

  void add_key(std::string_view text);

  /// Each field, and after it its items.
  std::vector<Key> keys_;
  /// For each field, where its keys end.
  std::vector<std::size_t> key_ends_;
  std::vector<std::string_view> named_;
  std::unordered_multimap<std::u32string, std::size_t> by_folded_name_;
};

/// Goes along the columns of one row.
class ColumnCursor {
 public:
  /// `columns` are in the order of their positions. With no `fields`, all are selected.
  ColumnCursor(std::span<const Column> columns, std::span<const std::string> fields, Editor& editor)
      : ahead_(columns), selects_all_(fields.empty()), seen_(editor.ledger().fields_seen) {}

  /// Moves to the next column. Returns whether that is selected, and notes the fields that are
  /// seen.
  bool selects_next() {
    ++number_;
    bool selected = selects_all_;
    for (; !ahead_.empty() && ahead_.front().position < number_; ahead_ = ahead_.subspan(1)) {
      const Column& column = ahead_.front();
      if (column.completes_field) seen_[column.field] = true;
      name_ = column.name;
      selected = true;
    }
    return selected;
  }

  bool none_ahead() const { return ahead_.empty() && !selects_all_; }

  /// Of the current column, from 1.
  std::size_t number() const { return number_; }
  /// What the user calls the current column, which is selected.
  std::string name() const;

 private:
  std::span<const Column> ahead_;
  bool selects_all_;
  std::vector<bool>& seen_;
  std::size_t number_ = 0;
  std::string_view name_;
};

}  // namespace escpipe::records
