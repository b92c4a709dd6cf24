// Access logs, CDX, and the W3C's extended logs: https://www.w3.org/TR/WD-logfile
#include <algorithm>
#include <string>
#include <utility>

#include "engine/core/ascii.hpp"
#include "engine/records/table/cells.hpp"
#include "engine/records/table/heading.hpp"
#include "engine/simd/byte_finder.hpp"

namespace escpipe::records {
namespace {

bool is_opener(char c) { return c == '"' || c == '['; }

bool ends_with_escape(std::string_view text) {
  const std::size_t backslashes = text.size() - (text.find_last_not_of('\\') + 1);
  return backslashes % 2 == 1;
}

/// How a string holds a quote: as Apache and its like write it, or as the W3C's format has it.
enum class InnerQuote { after_backslash, doubled };

/// Where in `text`, which follows `opener`, the field closes, or `npos`.
std::size_t find_closer(char opener, std::string_view text, InnerQuote inner) {
  if (opener == '[') return text.find(']');
  if (inner == InnerQuote::doubled) return find_closing_quote(text);
  std::size_t at = text.find('"');
  while (at != npos && ends_with_escape(text.substr(0, at))) at = text.find('"', at + 1);
  return at;
}

struct LogField {
  /// `"` or `[`, or 0 for none.
  char opener = 0;
  /// What follows the opener. A truncated line lacks the closer, and this runs to its end.
  std::string_view enclosed;
  /// Up to the next space. After a closer it is usually empty, but not in `[::1]:80`.
  std::string_view bare;
};

/// Takes one field off `rest`, which starts with it.
LogField take_field(std::string_view& rest, InnerQuote inner) {
  LogField field;
  if (is_opener(rest.front())) {
    field.opener = rest.front();
    field.enclosed = rest.substr(1, find_closer(field.opener, rest.substr(1), inner));
    rest.remove_prefix(std::min(field.enclosed.size() + 2, rest.size()));
    if (rest.empty() || rest.front() == ' ' || is_opener(rest.front())) return field;
  }
  field.bare = rest.substr(0, rest.find(' '));
  rest.remove_prefix(field.bare.size());
  return field;
}

/// What a `#Fields:` line says of the rows under it.
struct LogLayout {
  /// In the order of their positions.
  std::vector<Column> columns;
  /// How many names the line has. 0 before the first such line.
  std::size_t width = 0;

  InnerQuote inner_quote() const {
    return width > 0 ? InnerQuote::doubled : InnerQuote::after_backslash;
  }
};

/// What follows "#Fields:", if `line` starts so. Zeek has a tab for the colon.
std::optional<std::string_view> field_names(std::string_view line) {
  constexpr std::string_view directive = "#Fields";
  if (line.size() <= directive.size() || !ByteSet(":\t").contains(line[directive.size()]) ||
      !ascii::equal_ignoring_case(line.substr(0, directive.size()), directive)) {
    return std::nullopt;
  }
  return line.substr(directive.size() + 1);
}

std::shared_ptr<const LogLayout> read_layout(std::string_view names, const ColumnFields& fields) {
  LogLayout layout;
  std::vector<ColumnFields::Match> matches;
  while (!(names = ascii::trim(names)).empty()) {
    const std::string_view name = names.substr(0, names.find_first_of(" \t"));
    fields.match(name, layout.width++, matches);
    names.remove_prefix(name.size());
  }
  if (layout.width == 0) {
    // The combined log format's.
    fields.match("request", 4, matches);
    fields.match("referer", 7, matches);
    fields.match("user-agent", 8, matches);
  }
  layout.columns = fields.select(std::move(matches)).columns;
  return std::make_shared<LogLayout>(std::move(layout));
}

/// Filters the fields of one line.
class LogLine {
 public:
  LogLine(std::string_view line, const LogLayout& layout, const Options& options, Editor& editor)
      : line_(line),
        layout_(layout),
        editor_(editor),
        column_(layout.columns, options.fields, editor) {}

  void filter() {
    if (layout_.width > 0 && line_.find('\t') != npos) return filter_between('\t');
    // IIS writes a client's quotes and brackets as they are, so they must not join fields.
    if (layout_.width > 0 && has_one_word_for_each_name()) return filter_between(' ');
    for (std::string_view rest = line_; !column_.none_ahead();) {
      const std::size_t start = rest.find_first_not_of(' ');
      if (start == npos) return;
      rest.remove_prefix(start);
      const LogField field = take_field(rest, layout_.inner_quote());
      if (!column_.selects_next()) continue;
      if (field.opener) filter_enclosed(field.opener, field.enclosed);
      if (!field.bare.empty()) filter_bare(field.bare, ' ');
      editor_.end_value();
    }
  }

 private:
  bool has_one_word_for_each_name() const {
    return simd::count_byte(line_, ' ') + 1 == layout_.width && line_.front() != ' ';
  }

  void filter_between(char separator) {
    for (std::size_t start = 0; start <= line_.size() && !column_.none_ahead();) {
      const std::string_view text = line_.substr(start, line_.find(separator, start) - start);
      start += text.size() + 1;
      if (!column_.selects_next()) continue;
      if (text.size() >= 2 && text.front() == '"' && text.back() == '"') {
        filter_enclosed('"', text.substr(1, text.size() - 2), separator);
      } else {
        filter_bare(text, separator);
      }
      editor_.end_value();
    }
  }

  /// `separator` is 0 if the enclosure protects any.
  void filter_enclosed(char opener, std::string_view value, char separator = 0) {
    // A client's quotes may stand alone, and are then not those of a string.
    const InnerQuote inner = layout_.inner_quote();
    if (opener == '"' && inner == InnerQuote::doubled && find_closing_quote(value) == npos) {
      filter_value({value, undouble_quotes(value, unquoted_), double_quotes}, separator);
      return;
    }
    const std::optional<std::string_view> result = filter_value({value}, separator);
    if (!result || separator) return;
    if (find_closer(opener, *result, inner) != npos) refuse_result(value, "close its field early");
    if (opener == '"' && ends_with_escape(*result) && !ends_with_escape(value)) {
      refuse_result(value, "escape its closing quote");
    }
  }

  void filter_bare(std::string_view value, char separator) {
    const std::optional<std::string_view> result = filter_value({value}, separator);
    if (!result) return;
    if (value.data() == line_.data() && result->starts_with('#')) {
      refuse_result(value, "make a comment of its line");
    }
    if (separator == '\t') return;
    if (result->empty()) refuse_result(value, "become empty, and shift the fields after it");
    if (is_opener(result->front()) && !value.starts_with(result->front())) {
      refuse_result(value, "start with a quote or bracket");
    }
  }

  std::optional<std::string_view> filter_value(const Value& part, char separator) {
    const auto result = editor_.filter_part(part, [&] { return column_.name(); });
    if (!result) return result;
    const std::string_view value = part.text;
    check_line_ends(value, *result);
    if (separator == ' ' && result->find(' ') != npos) refuse_result(value, "gain a space");
    if (layout_.width > 0 && result->find('\t') != npos) refuse_result(value, "gain a tab");
    return result;
  }

  std::string_view line_;
  const LogLayout& layout_;
  Editor& editor_;
  ColumnCursor column_;
  std::string unquoted_;
};

class LogFilter final : public LineFilter {
 public:
  LogFilter(std::shared_ptr<const LogLayout> layout, const ColumnFields& fields,
            const Options& options, bool has_comments)
      : layout_(std::move(layout)),
        fields_(fields),
        options_(options),
        has_comments_(has_comments) {}

  ByteSet needs_parsing() const override { return ByteSet(has_comments_ ? "#" : ""); }

  bool take_comment(std::string_view line) override {
    if (!line.starts_with('#')) return false;
    if (const auto names = field_names(line)) layout_ = read_layout(*names, fields_);
    return true;
  }

  void filter(std::string_view line, BatchRewriter& rewriter) override {
    if (!line.empty()) LogLine(line, *layout_, options_, rewriter.editor()).filter();
  }

 private:
  std::shared_ptr<const LogLayout> layout_;
  const ColumnFields& fields_;
  const Options& options_;
  bool has_comments_;
};

class LogReader final : public LineReader {
 public:
  explicit LogReader(const Request& request)
      : LineReader(request), fields_(request.options.fields), layout_(read_layout("", fields_)) {}

 private:
  std::optional<Opening> read_opening(std::string_view start, bool last) override {
    const std::optional<LineEnds> ends = read_line_ends(start, last, request().options);
    return ends ? std::optional(Opening{.style = {*ends}}) : std::nullopt;
  }

  /// The filter follows the `#Fields:` lines of its batch, and the next batch starts with the last.
  std::unique_ptr<LineFilter> filter_for(std::string_view lines) override {
    const LineEnds ends = line_ends();
    bool has_comments = false;
    std::optional<std::string_view> last_names;
    for (std::size_t at = 0; (at = lines.find('#', at)) != npos; ++at) {
      if (at > 0 && !ends.strip(lines.substr(at - 1, 1)).empty()) continue;
      has_comments = true;
      const std::string_view line =
          ends.strip(lines.substr(0, ends.after_next(lines, at)).substr(at));
      const auto names = field_names(line);
      if (names && line.size() <= request().options.max_record) last_names = names;
    }
    auto filter = std::make_unique<LogFilter>(layout_, fields_, request().options, has_comments);
    if (last_names) layout_ = read_layout(*last_names, fields_);
    return filter;
  }

  ColumnFields fields_;
  std::shared_ptr<const LogLayout> layout_;
};

}  // namespace

std::unique_ptr<Reader> make_log_reader(const Request& request) {
  return std::make_unique<LogReader>(request);
}

}  // namespace escpipe::records
