// XML: https://www.w3.org/TR/xml/. The records are the selected values. The reader holds only the
// one that it is in, and the names of the open elements. It checks that tags are well formed and
// nest, and reads no DTD.
#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"
#include "engine/records/reader.hpp"
#include "engine/records/rewriter.hpp"
#include "engine/records/xml/xml_declaration.hpp"
#include "engine/records/xml/xml_path.hpp"
#include "engine/records/xml/xml_value.hpp"
#include "engine/simd/byte_finder.hpp"

namespace escpipe::records {
namespace {

constexpr std::size_t max_depth = 1024;
constexpr std::size_t max_name = 1024;
constexpr ByteSet xml_space_set(xml_spaces);

/// What the reader has met in a batch.
struct Finding {
  enum class Kind { value, too_long, more_of_too_long, fault, fatal_fault };

  Kind kind = Kind::value;
  std::size_t start = 0;
  std::size_t end = 0;
  /// That of an attribute, or 0 for an element's content.
  char quote = 0;
  /// What is wrong, or for `View::changes` the value's field.
  std::string note;
};

/// Goes through a document with one function for each state. Each returns false if it needs more.
class XmlScanner {
 public:
  explicit XmlScanner(const Options& options) : options_(options), selection_(options.fields) {}

  /// Returns how much of `text` it is done with. The rest must start the next text.
  std::size_t scan(std::string_view text, bool last) {
    text_ = text;
    while (at_ < text_.size() && (this->*state_)()) continue;
    if (value_ && is_too_long(at_)) take_piece(at_);
    if (last) end_document();
    const std::size_t done = value_ ? value_->start : at_;
    at_ -= done;
    if (value_) value_->start = 0;
    return done;
  }

  std::vector<Finding> take_findings() { return std::exchange(findings_, {}); }
  const std::vector<bool>& fields_seen() const { return selection_.fields_seen(); }
  bool ends_early() const { return ends_early_; }

 private:
  using State = bool (XmlScanner::*)();

  bool content() {
    const std::size_t markup = std::min(text_.find('<', at_), text_.size());
    if (selection_.depth() == 0 && !excuses_text_) check_outside_root(markup);
    at_ = markup;
    const std::string_view ahead = text_.substr(at_);
    if (ahead.size() < 2) return false;
    if (ahead[1] == '!') return enter_exclamation(ahead);
    end_value();
    if (ahead[1] == '?') return enter(&XmlScanner::instruction, 2);
    return ahead[1] == '/' ? end_tag() : start_tag();
  }

  void check_outside_root(std::size_t end) {
    while (at_ < end && xml_space_set.contains(text_[at_])) ++at_;
    if (at_ == end) return;
    fault("there is text outside the root element");
    excuses_text_ = true;
  }

  bool enter_exclamation(std::string_view ahead) {
    constexpr std::string_view comment_start = "<!--";
    if (ahead.starts_with(cdata_start)) return enter(&XmlScanner::cdata, cdata_start.size());
    if (cdata_start.starts_with(ahead) || (ahead.size() < 4 && comment_start.starts_with(ahead))) {
      return false;
    }
    end_value();
    if (ahead.starts_with(comment_start)) return enter(&XmlScanner::comment, comment_start.size());
    if (selection_.depth() > 0) return give_up_tag("a declaration stands inside an element", 2);
    return enter(&XmlScanner::declaration, 2);
  }

  bool cdata() { return pass(cdata_end) && enter(&XmlScanner::content); }
  bool comment() { return pass("-->") && start_content(); }
  bool instruction() { return pass("?>") && start_content(); }

  /// The document type, or a declaration in its internal subset. The subset itself is read as text
  /// outside the root.
  bool declaration() {
    at_ = std::min(text_.find_first_of("\"'[>", at_), text_.size());
    if (at_ == text_.size()) return false;
    const char c = text_[at_++];
    if (c == '[') excuses_text_ = true;
    if (c == '[' || c == '>') return start_content();
    quote_ = c;
    return enter(&XmlScanner::literal);
  }

  bool literal() { return pass({&quote_, 1}) && enter(&XmlScanner::declaration); }

  bool start_tag() {
    const std::optional<std::string_view> name = name_at(at_ + 1);
    if (!name) return false;
    if (name->empty()) {
      fault("'<' starts no tag; in text it is written &lt;");
      return start_content(1);
    }
    if (selection_.depth() == max_depth) {
      return stop(fmt::format("XML nested more than {} levels deep", max_depth));
    }
    selection_.open(*name);
    excuses_text_ = false;
    return enter(&XmlScanner::inside_tag, 1 + name->size());
  }

  bool inside_tag() {
    if (!skip_spaces()) return false;
    if (text_[at_] == '>') return start_content(1);
    if (text_[at_] == '/') {
      selection_.close();
      return enter(&XmlScanner::tag_end, 1);
    }
    const std::optional<std::string_view> name = name_at(at_);
    if (!name) return false;
    if (name->empty()) return give_up_tag("a tag lacks its '>', or an attribute a quote");
    attribute_is_selected_ = selection_.selects_attribute(*name);
    if (attribute_is_selected_) attribute_ = *name;
    return enter(&XmlScanner::before_equals, name->size());
  }

  bool before_equals() {
    if (!skip_spaces()) return false;
    if (text_[at_] != '=') return give_up_tag("an attribute has no value");
    return enter(&XmlScanner::before_quote, 1);
  }

  bool before_quote() {
    if (!skip_spaces()) return false;
    quote_ = text_[at_];
    if (quote_ != '"' && quote_ != '\'') return give_up_tag("an attribute's value has no quotes");
    enter(&XmlScanner::attribute_value, 1);
    if (attribute_is_selected_) start_value(quote_);
    return true;
  }

  bool attribute_value() {
    static const simd::ByteFinder in_double(ByteSet("\"<")), in_single(ByteSet("'<"));
    at_ += (quote_ == '"' ? in_double : in_single).find(text_.substr(at_));
    if (at_ == text_.size()) return false;
    if (text_[at_] == quote_) {
      end_value();
      return enter(&XmlScanner::inside_tag, 1);
    }
    abandon_value();
    fault("an attribute lacks its closing quote, or has a '<', which is written &lt;");
    return enter(&XmlScanner::broken_tag);
  }

  bool end_tag() {
    const std::optional<std::string_view> name = name_at(at_ + 2);
    if (!name) return false;
    std::size_t level = selection_.depth();
    while (level > 0 && selection_.name_at(level - 1) != *name) --level;
    if (level == 0) {
      fault(fmt::format("no element {} is open", quote(*name)));
    } else if (level < selection_.depth()) {
      fault(fmt::format("{} ends before {} does", quote(*name), quote(selection_.innermost())));
    }
    while (level > 0 && selection_.depth() >= level) selection_.close();
    return enter(&XmlScanner::tag_end, 2 + name->size());
  }

  bool tag_end() {
    if (!skip_spaces()) return false;
    if (text_[at_] != '>') return give_up_tag("a tag lacks its '>'");
    return start_content(1);
  }

  bool broken_tag() { return pass(">") && start_content(); }

  bool stopped() {
    at_ = text_.size();
    return false;
  }

  void end_document() {
    const bool is_in_markup = state_ != &XmlScanner::content || at_ < text_.size();
    at_ = text_.size();
    abandon_value();
    ends_early_ = selection_.depth() > 0 || is_in_markup;
    if (selection_.depth() > 0) {
      fault("the input ends inside the element " + quote(selection_.innermost()));
    } else if (is_in_markup) {
      fault("the input ends inside markup");
    }
  }

  bool enter(State state, std::size_t skipped = 0) {
    state_ = state;
    at_ += skipped;
    return true;
  }

  bool start_content(std::size_t skipped = 0) {
    enter(&XmlScanner::content, skipped);
    if (selection_.selects_text()) start_value(0);
    return true;
  }

  /// Moves past the next `end`, or else up to where one may yet start.
  bool pass(std::string_view end) {
    const std::size_t found = text_.find(end, at_);
    at_ = found != npos ? found + end.size()
                        : text_.size() - std::min(text_.size() - at_, end.size() - 1);
    return found != npos;
  }

  bool skip_spaces() {
    while (at_ < text_.size() && xml_space_set.contains(text_[at_])) ++at_;
    return at_ < text_.size();
  }

  /// Empty if no name starts there. Nothing if that takes more text, or the scanner has stopped.
  std::optional<std::string_view> name_at(std::size_t start) {
    const std::string_view near = text_.substr(start, max_name + 1);
    if (!near.empty() && !xml_name_starts.contains(near[0])) return "";
    std::size_t size = 0;
    while (size < near.size() && xml_name_bytes.contains(near[size])) ++size;
    if (size > max_name) stop(fmt::format("a name is longer than {} bytes", max_name));
    return size < near.size() ? std::optional(near.substr(0, size)) : std::nullopt;
  }

  void start_value(char quote) {
    value_ = {.start = at_, .quote = quote};
    if (options_.view != View::changes) return;
    value_->note = selection_.innermost();
    if (quote) value_->note += "/@" + attribute_;
  }

  bool is_too_long(std::size_t end) const {
    return value_->kind != Finding::Kind::value || end - value_->start > options_.max_record;
  }

  void take_piece(std::size_t end) {
    const bool is_first = value_->kind == Finding::Kind::value;
    findings_.push_back({is_first ? Finding::Kind::too_long : value_->kind, value_->start, end});
    value_ = {Finding::Kind::more_of_too_long, end};
  }

  /// Content that is only white space is layout, and no value.
  void end_value() {
    if (!value_) return;
    value_->end = at_;
    if (is_too_long(at_)) {
      take_piece(at_);
    } else if (value_->quote || text_.find_first_not_of(xml_spaces, value_->start) < at_) {
      findings_.push_back(std::move(*value_));
    }
    value_.reset();
  }

  /// A value that has no proper end is copied, unless it is too long as well.
  void abandon_value() {
    if (value_ && is_too_long(at_)) take_piece(at_);
    value_.reset();
  }

  void fault(const std::string& cause) {
    findings_.push_back({Finding::Kind::fault, at_, at_, 0, "invalid XML: " + cause});
  }

  bool give_up_tag(const std::string& cause, std::size_t skipped = 0) {
    fault(cause);
    return enter(&XmlScanner::broken_tag, skipped);
  }

  bool stop(std::string cause) {
    findings_.push_back({Finding::Kind::fatal_fault, at_, at_, 0, std::move(cause)});
    return enter(&XmlScanner::stopped, text_.size() - at_);
  }

  const Options& options_;
  XmlSelection selection_;
  std::string_view text_;
  std::size_t at_ = 0;
  State state_ = &XmlScanner::content;
  char quote_ = 0;
  bool attribute_is_selected_ = false;
  std::string attribute_;
  /// Text outside the root is an internal subset, or has been reported.
  bool excuses_text_ = false;
  bool ends_early_ = false;
  /// The selected value that is being read.
  std::optional<Finding> value_;
  std::vector<Finding> findings_;
};

void filter_findings(std::span<const Finding> findings, std::string_view bytes, bool is_utf8,
                     BatchRewriter& rewriter) {
  XmlValueFilter values(rewriter.editor(), is_utf8);
  for (const Finding& found : findings) {
    const std::string_view text = bytes.substr(found.start, found.end - found.start);
    switch (found.kind) {
      case Finding::Kind::value:
        rewriter.record(text, text, [&] {
          found.quote ? values.filter_attribute(text, found.quote, found.note)
                      : values.filter_content(text, found.note);
        });
        break;
      case Finding::Kind::too_long: rewriter.too_long(text, text.data()); break;
      case Finding::Kind::more_of_too_long: rewriter.more_of_too_long(text); break;
      case Finding::Kind::fault: rewriter.fault(text.data(), {found.note}); break;
      case Finding::Kind::fatal_fault: rewriter.fail(text.data(), {found.note});
    }
  }
}

/// Results are written as UTF-8, so a document that nobody has converted must not say otherwise.
/// Returns false if it takes more than `start` to tell.
bool check_declaration(std::string_view start, bool last) {
  const std::optional<std::string_view> label = declared_encoding(start, last);
  if (!label) return false;
  const std::string name = ascii::to_lower(ascii::trim(*label));
  if (name.empty() || name.ends_with("utf-8") || name.ends_with("utf8")) return true;
  throw RecordError(Place::line(1), {"the document is not UTF-8", Problem::Kind::not_utf8});
}

class XmlReader final : public Reader {
 public:
  explicit XmlReader(const Request& request)
      : is_utf8_(request.known.input_is_utf8), has_started_(is_utf8_), scanner_(request.options) {}

  Batch take(std::string_view pending, bool last) override {
    if (!has_started_ && !check_declaration(pending, last)) return {};
    has_started_ = true;
    const std::size_t size = scanner_.scan(pending, last);
    // Findings wait for a batch that is not empty.
    if (size == 0 && !last) return {};
    return {size, [findings = scanner_.take_findings(), seen = scanner_.fields_seen(),
                   ends_early = scanner_.ends_early(),
                   is_utf8 = is_utf8_](std::string_view bytes, BatchRewriter& rewriter) {
              rewriter.editor().ledger().fields_seen = seen;
              rewriter.editor().ledger().ends_early = ends_early;
              filter_findings(findings, bytes, is_utf8, rewriter);
            }};
  }

 private:
  bool is_utf8_;
  bool has_started_;
  XmlScanner scanner_;
};

}  // namespace

std::unique_ptr<Reader> make_xml_reader(const Request& request) {
  return std::make_unique<XmlReader>(request);
}

}  // namespace escpipe::records
