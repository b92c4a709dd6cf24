// JSON in any layout. The records are the elements of each array at the top, and the other values
// there. The reader only counts brackets: each record is validated when it is filtered.
#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/records/json/value_scanner.hpp"
#include "engine/records/reader.hpp"
#include "engine/records/rewriter.hpp"

namespace escpipe::records {
namespace {

constexpr std::string_view spaces = " \t\r\n";

/// A record, or a piece of one that is too long.
struct Extent {
  enum class Kind { whole, too_long, more_of_too_long };

  /// An element after the first starts with its comma.
  std::size_t start = 0;
  std::size_t end = 0;
  /// In its array, or `npos`.
  std::size_t index = npos;
  Kind kind = Kind::whole;

  std::size_t comma() const { return index != npos && index > 0 && kind != Kind::more_of_too_long; }
};

class JsonReader final : public Reader {
 public:
  explicit JsonReader(const Request& request) : options_(request.options) {
    check_json_paths(options_.fields);
  }

  Batch take(std::string_view pending, bool last) override {
    while ((current_ || start_value(pending)) && scanner_.scan(pending, at_, in_array(), reach())) {
      end_record(pending);
    }
    // Where a bracket or quote is missing, nothing tells how many records the rest holds.
    const bool is_cut_off = last && current_ && (in_array() || scanner_.is_open());
    if (last && current_ && !is_cut_off) end_record(pending);
    if (current_ && is_too_long()) take_piece();

    const std::size_t done = current_ ? current_->start : at_;
    if (done == 0 && !last) return {};
    at_ -= done;
    if (current_) current_->start = 0;
    return {last ? pending.size() : done,
            [this, records = std::exchange(records_, {}), done, is_cut_off](
                std::string_view bytes, BatchRewriter& rewriter) {
              for (const Extent& record : records) filter(record, bytes, rewriter);
              if (is_cut_off) refuse_rest(bytes.substr(done), rewriter);
            }};
  }

  /// Whether an element keeps its comma depends on what became of those before it.
  bool needs_order() const override { return options_.on_error == OnError::skip; }

 private:
  bool in_array() const { return current_->index != npos; }

  /// Where the current record becomes too long, or 0 if it is.
  std::size_t reach() const {
    if (current_->kind != Extent::Kind::whole) return 0;
    const std::size_t start = current_->start + current_->comma();
    return start + std::min(options_.max_record, npos - start);
  }

  bool is_too_long() const { return current_->kind != Extent::Kind::whole || at_ > reach(); }

  bool start_value(std::string_view text) {
    at_ = std::min(text.find_first_not_of(spaces, at_), text.size());
    if (at_ == text.size()) return false;
    current_ = text[at_] == '[' ? Extent{.start = ++at_, .index = 0} : Extent{.start = at_};
    return true;
  }

  void take_piece() {
    if (current_->kind == Extent::Kind::whole) current_->kind = Extent::Kind::too_long;
    current_->end = at_;
    records_.push_back(*current_);
    current_->start = at_;
    current_->kind = Extent::Kind::more_of_too_long;
  }

  void end_record(std::string_view text) {
    const std::size_t index = current_->index;
    const char closer = in_array() ? text[at_] : '\0';
    if (is_too_long()) {
      take_piece();
    } else if (index != 0 || closer != ']' ||
               text.find_first_not_of(spaces, current_->start) < at_) {
      current_->end = at_;
      records_.push_back(*current_);
    }
    scanner_ = {};
    current_.reset();
    if (closer == ',') current_ = Extent{.start = at_, .index = index + 1};
    if (closer) ++at_;
  }

  void filter(const Extent& record, std::string_view bytes, BatchRewriter& rewriter) {
    std::string_view whole = bytes.substr(record.start, record.end - record.start);
    if (record.kind == Extent::Kind::more_of_too_long) return rewriter.more_of_too_long(whole);
    std::string_view content = whole.substr(record.comma());
    if (needs_order()) {
      if (record.index == 0) array_is_empty_ = true;
      if (array_is_empty_ && record.comma()) {
        rewriter.drop(whole.substr(0, 1));
        whole = content;
      }
    }
    content = without_leading_spaces(content);
    if (record.kind == Extent::Kind::too_long) return rewriter.too_long(whole, content.data());

    content = content.substr(0, content.find_last_not_of(spaces) + 1);
    const Fate fate = rewriter.record({whole.data(), content.data() + content.size()}, content,
                                      [&] { filter_content(content, record.index, rewriter); });
    if (needs_order() && fate != Fate::skipped) array_is_empty_ = false;
  }

  static void filter_content(std::string_view content, std::size_t index, BatchRewriter& rewriter) {
    if (index == npos) return rewriter.json().filter(content, rewriter.editor());
    try {
      rewriter.json().filter(content, rewriter.editor(), index);
    } catch (BadRecord& bad) {
      // A whole array often stands on one line.
      bad.problem.text = fmt::format(".[{}]: {}", index, bad.problem.text);
      throw;
    }
  }

  [[noreturn]] void refuse_rest(std::string_view rest, BatchRewriter& rewriter) const {
    const std::string_view content = without_leading_spaces(rest.substr(rest.starts_with(',')));
    rewriter.fail(content.data(), {"invalid JSON: the input ends before a bracket or a quote is "
                                   "closed"});
  }

  /// Looks no further than a record reaches, so that one too long has one place however it is cut.
  std::string_view without_leading_spaces(std::string_view text) const {
    return text.substr(
        std::min({text.find_first_not_of(spaces), text.size(), options_.max_record}));
  }

  const Options& options_;
  /// How much of the pending text has been read.
  std::size_t at_ = 0;
  std::optional<Extent> current_;
  ValueScanner scanner_;
  /// For the next batch.
  std::vector<Extent> records_;
  /// No element of the current array has been written. Only batches use it, and only in order.
  bool array_is_empty_ = true;
};

}  // namespace

std::unique_ptr<Reader> make_json_reader(const Request& request) {
  return std::make_unique<JsonReader>(request);
}

}  // namespace escpipe::records
