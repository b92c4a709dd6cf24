#include "engine/records/json/json_filter.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <numeric>
#include <tuple>
#include <vector>

#include "engine/core/ascii.hpp"
#include "engine/core/wording.hpp"
#include "engine/records/escaper.hpp"
#include "engine/records/framing.hpp"
#include "engine/records/json/json_path.hpp"
#include "engine/records/json/json_tokens.hpp"

namespace escpipe::records {
namespace {

namespace ondemand = simdjson::ondemand;

[[noreturn]] void refuse(const std::string& cause, Problem::Kind kind = Problem::Kind::other) {
  throw BadRecord({"invalid JSON: " + cause, kind});
}

[[noreturn]] void refuse(simdjson::error_code error) {
  switch (error) {
    case simdjson::MEMALLOC: throw std::bad_alloc();
    case simdjson::CAPACITY: throw BadRecord("JSON of more than 4 GiB");
    case simdjson::UTF8_ERROR: refuse("it is not UTF-8", Problem::Kind::not_utf8);
    case simdjson::UNCLOSED_STRING: refuse("a string is not closed");
    case simdjson::UNESCAPED_CHARS: refuse("a string has a raw control character");
    default: refuse("a comma, colon or bracket is missing or misplaced");
  }
}

[[noreturn]] void refuse_escapes(std::string_view written) {
  for (std::size_t at = written.find('\\'); at != npos; at = written.find('\\', at + 2)) {
    if (written.substr(at, 2) != "\\x") continue;
    refuse("a string has the bad escape " + quote(written.substr(at, 4)),
           Problem::Kind::byte_escape);
  }
  refuse("a string has a bad escape");
}

template <class T>
T checked(simdjson::simdjson_result<T> result) {
  if (result.error()) refuse(result.error());
  return std::move(result).value_unsafe();
}

/// A scalar as written. simdjson's token includes the white space after it.
std::string_view token_of(ondemand::value& value) {
  constexpr ByteSet white_space(" \t\r\n");
  std::string_view token = value.raw_json_token();
  while (!token.empty() && white_space.contains(token.back())) token.remove_suffix(1);
  return token;
}

std::string spell_in_json(char c) {
  constexpr std::string_view short_forms = "\"\\\b\f\n\r\t";
  constexpr std::string_view letters = "\"\\bfnrt";
  const std::size_t index = short_forms.find(c);
  return index == npos ? fmt::format("\\u{:04x}", int{c}) : std::string{'\\', letters[index]};
}

/// Where in the document a value is. It lives on the stack of the walk.
struct Position {
  const Position* parent = nullptr;
  /// As written, or null in an array.
  std::string_view key;
  std::size_t index = 0;
  std::size_t depth = 0;
  /// The walker's `live_` has from here on the paths whose steps so far lead to it.
  std::size_t first_live = 0;
  /// A path ends at or above it.
  bool selected = false;

  std::string path() const {
    const std::string steps = this->steps();
    return steps.starts_with('.') ? steps : '.' + steps;
  }

  std::string steps() const {
    if (!parent) return {};
    if (!key.data()) return fmt::format("{}[{}]", parent->steps(), index);
    const bool is_bare = !key.empty() && key.find_first_of(".[]\\") == npos;
    return parent->steps() + (is_bare ? fmt::format(".{}", key) : fmt::format("[\"{}\"]", key));
  }
};

}  // namespace

// On-Demand validates only what it is asked for, so the walk visits every value.
class JsonFilter::Walker {
 public:
  explicit Walker(std::span<const std::string> paths) {
    for (const std::string& path : paths) paths_.push_back(parse_json_path(path));
  }

  void filter(std::string_view document, Editor& editor, std::optional<std::size_t> index) {
    document_ = document;
    editor_ = &editor;
    live_.resize(paths_.size());
    std::iota(live_.begin(), live_.end(), 0);
    Position top{.selected = paths_.empty()};

    ondemand::document wrapper = checked(parser_.iterate(wrap(document)));
    std::size_t values = 0;
    for (auto element : checked(wrapper.get_array())) {
      ondemand::value value = checked(element);
      if (++values > 1) continue;
      if (index) {
        select(top);
        walk_child(value, {.parent = &top, .index = *index}, *index);
      } else {
        walk(value, top);
      }
    }
    const bool at_end = wrapper.current_location().error() == simdjson::OUT_OF_BOUNDS;
    if (values != 1 || !at_end) refuse("expected one value");
  }

 private:
  /// A copy gives simdjson its padding. Brackets around it make a lone scalar an ordinary value.
  simdjson::padded_string_view wrap(std::string_view document) {
    const std::size_t size = document.size() + 2;
    if (size > parser_.capacity()) {
      // Growing by steps spares an allocation for each slightly longer record.
      const std::size_t ample = std::min(size + size / 4, parser_.max_capacity());
      if (const auto error = parser_.allocate(std::max(size, ample), max_json_depth + 4)) {
        refuse(error);
      }
    }
    const std::size_t padded = size + simdjson::SIMDJSON_PADDING;
    copy_ = room_.room(2 * padded).data();
    unescaped_ = copy_ + padded;
    copy_[0] = '[';
    copy_[1 + document.copy(copy_ + 1, document.size())] = ']';
    std::fill(copy_ + size, copy_ + padded, ' ');
    return simdjson::padded_string_view(copy_, size, padded);
  }

  void select(Position& position) {
    for (std::size_t i = position.first_live; i < live_.size(); ++i) {
      if (paths_[live_[i]].size() != position.depth) continue;
      position.selected = editor_->ledger().fields_seen[live_[i]] = true;
    }
  }

  void walk(ondemand::value& value, Position& position) {
    select(position);
    // By the first byte, since simdjson has no type for NaN and Infinity.
    const std::string_view start = value.raw_json_token();
    if (start.starts_with('{')) return walk_object(value, position);
    if (start.starts_with('[')) return walk_array(value, position);
    if (start.starts_with('"')) return walk_string(value, position);
    check_scalar(token_of(value));
  }

  void walk_object(ondemand::value& object, const Position& position) {
    check_depth(position);
    for (auto result : checked(object.get_object())) {
      ondemand::field field = checked(result);
      const char* const key = field.key().raw();
      const std::string_view up_to_value(key, field.value().raw_json_token().data());
      const std::string_view written = up_to_value.substr(0, up_to_value.rfind('"'));
      const std::optional<std::string_view> name = unescape(written);
      if (!name) filter_pieces(written, {});
      // No path can name a key with a lone surrogate, as none can name an index of `npos`.
      const Position child{.parent = &position, .key = written};
      name ? walk_child(field.value(), child, *name) : walk_child(field.value(), child, npos);
    }
  }

  void walk_array(ondemand::value& array, const Position& position) {
    check_depth(position);
    std::size_t index = 0;
    for (auto result : checked(array.get_array())) {
      ondemand::value element = checked(result);
      walk_child(element, {.parent = &position, .index = index}, index);
      ++index;
    }
  }

  template <class KeyOrIndex>
  void walk_child(ondemand::value& value, Position child, KeyOrIndex step) {
    const Position& parent = *child.parent;
    child.depth = parent.depth + 1;
    child.first_live = live_.size();
    child.selected = parent.selected;
    for (std::size_t i = parent.first_live; i < child.first_live; ++i) {
      const std::size_t path = live_[i];
      if (parent.depth < paths_[path].size() && paths_[path][parent.depth].matches(step)) {
        live_.push_back(path);
      }
    }
    walk(value, child);
    live_.resize(child.first_live);
  }

  void walk_string(ondemand::value& string, const Position& position) {
    const std::string_view token = token_of(string);
    // Skipped rather than taken, a string that a colon follows would pass for a key.
    checked(string.get_raw_json_string());
    const std::string_view written = token.substr(1, token.size() - 2);
    if (!try_filter(written, position)) filter_pieces(written, position);
    if (position.selected) editor_->end_value();
  }

  /// Returns whether `written` could be unescaped.
  bool try_filter(std::string_view written, const Position& position) {
    const std::optional<std::string_view> text = unescape(written);
    if (!text || !position.selected) return text.has_value();
    const auto result = editor_->filter_part({in_document(written), *text, escape_json},
                                             [&] { return position.path(); });
    if (result && !editor_->traits().preserves_utf8 && !is_utf8(*result)) {
      refuse_result(*text, "not be UTF-8, which JSON must be");
    }
    return true;
  }

  /// For a string that simdjson rejects, which is valid if lone surrogates are its only fault. No
  /// UTF-8 can stand for those, so they are copied.
  void filter_pieces(std::string_view written, const Position& position) {
    for (std::size_t at; (at = find_lone_surrogate(written)) != npos;) {
      // Unescaping stops only at a quote.
      char& backslash = copy_[written.data() - copy_ + at];
      backslash = '"';
      if (!try_filter(written.substr(0, at), position)) refuse_escapes(written.substr(0, at));
      backslash = '\\';
      if (position.selected) editor_->copy_part(written.substr(at, unicode_escape_size));
      written.remove_prefix(at + unicode_escape_size);
    }
    if (!try_filter(written, position)) refuse_escapes(written);
  }

  std::string_view in_document(std::string_view in_copy) const {
    return document_.substr(in_copy.data() - copy_ - 1, in_copy.size());
  }

  /// `written` lies in the copy, before a quote. The result is valid until the next call.
  std::optional<std::string_view> unescape(std::string_view written) {
    if (written.find('\\') == npos) return written;
    auto* out = reinterpret_cast<std::uint8_t*>(unescaped_);
    std::string_view value;
    const auto* const start = reinterpret_cast<const std::uint8_t*>(written.data());
    if (parser_.unescape(start, out).get(value)) return std::nullopt;
    return value;
  }

  static void check_scalar(std::string_view token) {
    if (is_json_number(token) || token == "true" || token == "false" || token == "null") return;
    if (token.empty() || ByteSet(",:]}").contains(token.front())) refuse(simdjson::TAPE_ERROR);
    refuse(quote(token) + " is not a value");
  }

  static void check_depth(const Position& position) {
    if (position.depth < max_json_depth) return;
    throw BadRecord(fmt::format("JSON nested more than {} levels deep", max_json_depth));
  }

  std::vector<JsonPath> paths_;
  ondemand::parser parser_;
  std::string_view document_;
  Editor* editor_ = nullptr;
  /// Holds the copy of the document, and after it the latest string that had escapes.
  io::Buffer room_;
  char* copy_ = nullptr;
  char* unescaped_ = nullptr;
  /// A stack of indices into `paths_`, with one run for each level of the walk.
  std::vector<std::size_t> live_;
};

JsonFilter::JsonFilter(std::span<const std::string> paths)
    : walker_(std::make_unique<Walker>(paths)) {}

JsonFilter::~JsonFilter() = default;

void JsonFilter::filter(std::string_view document, Editor& editor,
                        std::optional<std::size_t> index) {
  walker_->filter(document, editor, index);
}

void escape_json(std::string_view text, io::Buffer& out) {
  static const Escaper escaper(ByteSet::range(0x00, 0x1F) | ByteSet("\"\\"), spell_in_json);
  escaper.append(text, out);
}

void check_json_paths(std::span<const std::string> paths) {
  for (const std::string& path : paths) parse_json_path(path);
  // simdjson picks its kernel at first use, and aborts if memory is short just then. So that is
  // done now, before threads and buffers have taken any.
  std::ignore = simdjson::get_active_implementation()->name();
}

std::optional<std::string> parse_json_string(std::string_view literal) {
  const simdjson::padded_string padded(literal);
  ondemand::parser parser;
  std::string_view value;
  if (parser.iterate(padded).get_string().get(value)) return std::nullopt;
  return std::string(value);
}

std::optional<std::vector<std::string>> json_keys(std::string_view document) {
  simdjson::dom::parser parser;
  simdjson::dom::object object;
  if (parser.parse(document.data(), document.size()).get(object)) return std::nullopt;
  std::vector<std::string> keys;
  for (const auto& member : object) keys.emplace_back(member.key);
  return keys;
}

}  // namespace escpipe::records
