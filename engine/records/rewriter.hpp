#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/records/editor.hpp"
#include "engine/records/json/json_filter.hpp"
#include "engine/records/reader.hpp"

namespace escpipe::records {

/// Turns batches into output, on one thread. It keeps nothing of an input from one batch to the
/// next unless `needs_order`, so it can serve many.
class BatchRewriter {
 public:
  /// `request` must outlive it. Throws `UsageError`.
  explicit BatchRewriter(const Request& request);
  BatchRewriter(const BatchRewriter&) = delete;
  BatchRewriter& operator=(const BatchRewriter&) = delete;

  /// Throws `RecordError` after writing the records before the fault. Either way, `take_ledger`
  /// then tells what has become of them.
  void rewrite(const PlacedBatch& placed, std::string_view bytes, Sink& out);
  Ledger take_ledger() { return editor_.take_ledger(); }

  bool needs_order() { return editor_.charset_guard() != nullptr; }

  // The rest is for `Batch::filter`. Views are into the batch, and come in its order.

  /// Filters one record as `Editor::edit` does. `whole` is what goes if it is skipped: `content`
  /// with its line end or separator.
  template <class Visit>
  Fate record(std::string_view whole, std::string_view content, const Visit& visit) {
    start_record(whole);
    const Fate fate = editor_.edit(content, [&] {
      try {
        visit();
      } catch (BadRecord& bad) {
        suggest_format(content, bad.problem);
        throw;
      }
    });
    if (fate == Fate::unchanged || fate == Fate::changed) note_good(content);
    if (fate != Fate::unchanged || editor_.lists()) write_record(fate, whole, content);
    return fate;
  }

  /// For good records that are not shown to `record`.
  void note_good(std::string_view records) {
    std::optional<bool>& known = editor_.ledger().has_good_record;
    if (known != true) known = records.find_first_not_of(" \t\r\n") != npos;
  }

  /// A record that is too long to filter, or the first piece of one. It starts at `start`.
  void too_long(std::string_view piece, const char* start, Problem problem);
  void too_long(std::string_view piece, const char* start) { too_long(piece, start, past_limit()); }
  void more_of_too_long(std::string_view piece);
  Problem past_limit() const;

  /// A fault between records. It counts as a bad one that is kept, since nothing can be left out.
  void fault(const char* at, Problem problem);
  /// A fault that no policy can pass over.
  [[noreturn]] void fail(const char* at, Problem problem);

  void drop(std::string_view bytes);

  /// The bytes without which the editor leaves a value alone, or nothing if it must see each one.
  std::optional<ByteSet> notable_bytes();
  const PlacedBatch& batch() const { return *placed_; }

  Editor& editor() { return editor_; }
  /// For the request's fields as paths.
  JsonFilter& json();

 private:
  void start_record(std::string_view whole) {
    if (editor_.charset_guard()) check_copied_before(whole);
    record_start_ = whole.data();
    ++editor_.ledger().counts.records;
  }
  void check_copied_before(std::string_view record);
  void write_record(Fate fate, std::string_view whole, std::string_view content);
  void copy_up_to(const char* end);
  Place locate(const char* at);
  void suggest_format(std::string_view record, Problem& problem) const;

  const Request& request_;
  Editor editor_;
  std::optional<JsonFilter> json_;

  const PlacedBatch* placed_ = nullptr;
  std::string_view bytes_;
  Sink* out_ = nullptr;
  /// What stays as it is piles up from here, and is written in one piece.
  const char* unwritten_ = nullptr;
  const char* record_start_ = nullptr;
  /// The charset guard has seen what lies before this.
  const char* unchecked_ = nullptr;
  bool dropped_the_end_ = false;
  /// The latest byte that was located, and its line.
  const char* located_ = nullptr;
  std::uint64_t line_ = 0;
};

}  // namespace escpipe::records
