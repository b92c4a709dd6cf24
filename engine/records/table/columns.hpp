// Which columns of a table or a log the fields select.
#pragma once

#include <cstddef>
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
};

/// Fields that are numbers from 1, or names.
class ColumnFields {
 public:
  /// Throws `UsageError`.
  explicit ColumnFields(std::span<const std::string> fields);

  /// As indices into the fields.
  const std::vector<std::size_t>& named() const { return named_; }

  /// Adds a column for each field that is `name`, whatever its letter case and surrounding spaces.
  void match(std::string_view name, std::size_t position, std::vector<Column>& columns) const;

  /// `columns` and those that are given by number, in the order of their positions.
  std::vector<Column> with_numbered(std::vector<Column> columns = {}) const;

 private:
  std::vector<Column> numbered_;
  std::vector<std::size_t> named_;
  std::unordered_multimap<std::u32string, std::size_t> by_folded_name_;
};

/// Goes along the columns of one row.
class ColumnCursor {
 public:
  /// `columns` are in the order of their positions. With no `fields`, all are selected.
  ColumnCursor(std::span<const Column> columns, std::span<const std::string> fields, Editor& editor)
      : ahead_(columns), fields_(fields), seen_(editor.ledger().fields_seen) {}

  /// Moves to the next column. If that is selected, its field counts as seen.
  bool selects_next() {
    ++number_;
    bool selected = fields_.empty();
    for (; !ahead_.empty() && ahead_.front().position < number_; ahead_ = ahead_.subspan(1)) {
      field_ = ahead_.front().field;
      selected = seen_[field_] = true;
    }
    return selected;
  }

  bool none_ahead() const { return ahead_.empty() && !fields_.empty(); }

  /// Of the current column, from 1.
  std::size_t number() const { return number_; }
  /// What the user calls the current column, which is selected.
  std::string name() const;

 private:
  std::span<const Column> ahead_;
  std::span<const std::string> fields_;
  std::vector<bool>& seen_;
  std::size_t number_ = 0;
  std::size_t field_ = 0;
};

}  // namespace escpipe::records
