// The one way of a selected value: through the pipeline, and then into the splicer or a listing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <escpipe/pipeline.hpp>

#include "engine/io/buffer.hpp"
#include "engine/records/charset_guard.hpp"
#include "engine/records/format.hpp"
#include "engine/records/ledger.hpp"
#include "engine/records/listing.hpp"
#include "engine/records/splicer.hpp"
#include "engine/simd/byte_finder.hpp"

namespace escpipe::records {

/// Appends a piece of a text as a format spells it.
using Escape = void (*)(std::string_view piece, io::Buffer& out);

struct Value {
  /// A view into the record.
  std::string_view written;
  /// What that says.
  std::string_view text = written;
  /// Null if a result is written as it is.
  Escape escape = nullptr;
};

/// What one record becomes is more than the whole output may be. No error policy passes over it.
class ResultTooLong : public IoError {
 public:
  explicit ResultTooLong(std::uint64_t max_output);
};

enum class Fate { unchanged, changed, kept, skipped };

/// Edits one record after another, on one thread.
class Editor {
 public:
  /// The place of a byte of the current record.
  using Locate = std::function<Place(const char*)>;

  /// `constraints` keep the records valid, and are added to what the request knows of the input.
  /// `request` must outlive it.
  Editor(const Request& request, const Constraints& constraints, Locate locate);

  /// Calls `visit()`, which gives `filter` the selected values of `record` in their order, and may
  /// throw `BadRecord`. Applies the error policy to that, so throws `RecordError`.
  ///
  /// Afterwards the caller counts the record, and writes `listing()` if `lists()`, or else the
  /// `splicer()` if it has changed, or the record unless it is skipped.
  template <class Visit>
  Fate edit(std::string_view record, const Visit& visit) {
    start(record);
    try {
      visit();
      if (charsets_) charsets_->check_record(splicer_);
      return splicer_.changed() ? Fate::changed : Fate::unchanged;
    } catch (const BadRecord& bad) {
      return reject(record, bad.problem, visit);
    }
  }

  /// Returns what now stands in the splicer for the value, for the format to check, or nothing if
  /// there is nothing to check. `name_field()` gives a string, and is called only for a listing.
  /// Throws `BadRecord` if the pipeline rejects the value.
  template <class NameField>
  std::optional<std::string_view> filter(const Value& value, const NameField& name_field) {
    const std::optional<std::string_view> result = filter_part(value, name_field);
    end_value();
    return result;
  }

  /// For a value in several parts, each of which is filtered or copied on its own.
  template <class NameField>
  std::optional<std::string_view> filter_part(const Value& part, const NameField& name_field) {
    if (view_ == View::values) {
      list(part);
      return std::nullopt;
    }
    if (!has_trigger(part.text) || !rewrite(part)) return std::nullopt;
    if (view_ == View::changes) list_change(part, name_field());
    if (charsets_) charsets_->note_result(part.text, splicer_.latest_replacement());
    return splicer_.latest_replacement();
  }
  void copy_part(std::string_view text) {
    if (view_ == View::values) append_on_one_line(text, listing_);
  }
  void end_value() {
    if (view_ == View::values) listing_.append("\n");
  }

  /// Leaves `bytes` encoded besides those of the constraints, in place of those of the last call.
  /// For what a format learns late, such as a table's delimiter.
  void keep_also(const ByteSet& bytes);

  /// Whether the view is not `View::records`, so that only listings are written.
  bool lists() const { return view_ != View::records; }
  /// Of the latest record.
  std::string_view listing() const { return listing_.view(); }
  Splicer& splicer() { return splicer_; }
  /// Null unless the output could come to hold two charsets.
  CharsetGuard* charset_guard() { return charsets_ ? &*charsets_ : nullptr; }

  const Pipeline& pipeline() const { return pipeline_; }
  const Traits& traits() const { return traits_; }

  Ledger& ledger() { return ledger_; }
  /// What was entered since the last call. Which fields were seen is also remembered.
  Ledger take_ledger();

 private:
  void start(std::string_view record);
  Fate reject(std::string_view record, const Problem& problem, const std::function<void()>& visit);

  bool has_trigger(std::string_view text) const { return triggers_.find(text) < text.size(); }
  template <class Open>
  bool run(std::string_view text, Escape escape, const Open& open);
  bool rewrite(const Value& value);
  void list(const Value& value);
  void list_change(const Value& value, std::string_view field);

  const Request& request_;
  View view_;
  Locate locate_;
  Constraints constraints_;
  ByteSet also_kept_;
  Pipeline pipeline_;
  Traits traits_;
  simd::ByteFinder triggers_;
  /// Where the pipeline writes, so that no result is held twice.
  io::Buffer piece_;
  Splicer splicer_;
  io::Buffer listing_;
  /// Of the latest value that changed, for `View::changes`.
  Difference difference_;
  /// The values of a kept record are being listed as they are.
  bool bypassed_ = false;
  std::optional<CharsetGuard> charsets_;
  Ledger ledger_;
};

/// Throws `BadRecord`: "the value '...' would PREDICAMENT".
[[noreturn]] void refuse_result(std::string_view value, std::string_view predicament);

}  // namespace escpipe::records
