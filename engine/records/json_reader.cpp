#include "engine/records/json_reader.hpp"

#include <simdjson.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <numeric>
#include <vector>

#include "engine/core/wording.hpp"
#include "engine/records/framing.hpp"
#include "engine/records/json_tokens.hpp"
#include "engine/records/value_filter.hpp"

namespace escpipe::records {
namespace {

namespace ondemand = simdjson::ondemand;

[[noreturn]] void refuse(const std::string& cause) { throw BadRecord("invalid JSON: " + cause); }

[[noreturn]] void refuse(simdjson::error_code error) {
  switch (error) {
    case simdjson::MEMALLOC: throw std::bad_alloc();
    case simdjson::CAPACITY: throw BadRecord("JSON of more than 4 GiB");
    case simdjson::UTF8_ERROR: refuse("it is not UTF-8; name its charset with --encoding");
    case simdjson::UNCLOSED_STRING: refuse("a string is not closed on its line");
    case simdjson::UNESCAPED_CHARS: refuse("a string has a raw control character");
    case simdjson::STRING_ERROR: refuse("a string has a bad escape");
    default:
      refuse("a comma, colon or bracket is missing or misplaced (a line holds one whole value)");
  }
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
  while (white_space.contains(token.back())) token.remove_suffix(1);
  return token;
}

}  // namespace

// On-Demand validates only what it is asked for, so the walk visits every value.
class JsonReader::Walker {
 public:
  explicit Walker(std::span<const JsonPath> paths) : paths_(paths) {}

  void read(std::string_view document, Visitor& visitor) {
    document_ = document;
    visitor_ = &visitor;
    live_.resize(paths_.size());
    std::iota(live_.begin(), live_.end(), 0);

    ondemand::document wrapper = checked(parser_.iterate(wrap(document)));
    std::size_t values = 0;
    for (auto element : checked(wrapper.get_array())) {
      ondemand::value value = checked(element);
      if (++values == 1) walk(value, {.selected = paths_.empty()});
    }
    const bool at_end = wrapper.current_location().error() == simdjson::OUT_OF_BOUNDS;
    if (values != 1 || !at_end) refuse("expected one value on the line");
  }

 private:
  /// Where in the document a value is.
  struct Place {
    std::size_t depth = 0;
    /// `live_` has from here on the paths whose steps so far lead to it.
    std::size_t first_live = 0;
    /// A path ends above it.
    bool selected = false;
  };

  /// A copy gives simdjson its padding. Brackets around it make a lone scalar an ordinary value.
  simdjson::padded_string_view wrap(std::string_view document) {
    copy_.assign(1, '[').append(document).append(1, ']').append(simdjson::SIMDJSON_PADDING, ' ');
    const std::size_t size = document.size() + 2;
    if (size > parser_.capacity()) {
      // Growing by steps spares an allocation for each slightly longer record.
      const std::size_t ample = std::min(size + size / 4, parser_.max_capacity());
      if (const auto error = parser_.allocate(std::max(size, ample), max_json_depth + 4)) {
        refuse(error);
      }
      unescaped_ = std::make_unique_for_overwrite<std::uint8_t[]>(parser_.capacity() +
                                                                  simdjson::SIMDJSON_PADDING);
    }
    return simdjson::padded_string_view(copy_.data(), size, copy_.size());
  }

  void walk(ondemand::value& value, Place place) {
    for (std::size_t i = place.first_live; i < live_.size(); ++i) {
      if (paths_[live_[i]].size() != place.depth) continue;
      place.selected = true;
      visitor_->on_path_found(live_[i]);
    }
    switch (checked(value.type())) {
      case ondemand::json_type::object: return walk_object(value, place);
      case ondemand::json_type::array: return walk_array(value, place);
      case ondemand::json_type::string: return walk_string(value, place);
      default: return check_scalar(token_of(value));
    }
  }

  void walk_object(ondemand::value& object, const Place& place) {
    check_depth(place);
    for (auto result : checked(object.get_object())) {
      ondemand::field field = checked(result);
      const char* const key = field.key().raw();
      const std::string_view up_to_value(key, field.value().raw_json_token().data());
      const std::string_view written = up_to_value.substr(0, up_to_value.rfind('"'));
      const std::optional<std::string_view> name = unescape(written);
      if (!name) visit_pieces(written, false);
      // A key with a lone surrogate goes by its spelling.
      walk_child(field.value(), place, name.value_or(written));
    }
  }

  void walk_array(ondemand::value& array, const Place& place) {
    check_depth(place);
    std::size_t index = 0;
    for (auto result : checked(array.get_array())) {
      ondemand::value element = checked(result);
      walk_child(element, place, index++);
    }
  }

  template <class KeyOrIndex>
  void walk_child(ondemand::value& child, const Place& parent, KeyOrIndex step) {
    const std::size_t first_live = live_.size();
    for (std::size_t i = parent.first_live; i < first_live; ++i) {
      const std::size_t path = live_[i];
      if (parent.depth < paths_[path].size() && paths_[path][parent.depth].matches(step)) {
        live_.push_back(path);
      }
    }
    walk(child, {parent.depth + 1, first_live, parent.selected});
    live_.resize(first_live);
  }

  void walk_string(ondemand::value& string, const Place& place) {
    const std::string_view token = token_of(string);
    // Skipped rather than taken, a string that a colon follows would pass for a key.
    checked(string.get_raw_json_string());
    const std::string_view written = token.substr(1, token.size() - 2);
    if (!try_visit(written, place.selected)) visit_pieces(written, place.selected);
  }

  bool try_visit(std::string_view written, bool selected) {
    const std::optional<std::string_view> value = unescape(written);
    if (value && selected) {
      const std::size_t offset = written.data() - copy_.data() - 1;
      visitor_->on_string({document_.substr(offset, written.size()), *value});
    }
    return value.has_value();
  }

  /// For a string that simdjson rejects, which is valid if lone surrogates are its only fault.
  void visit_pieces(std::string_view written, bool selected) {
    for (std::size_t at; (at = find_lone_surrogate(written)) != npos;) {
      // Unescaping stops only at a quote.
      copy_[written.data() - copy_.data() + at] = '"';
      if (!try_visit(written.substr(0, at), selected)) refuse(simdjson::STRING_ERROR);
      written.remove_prefix(at + unicode_escape_size);
    }
    if (!try_visit(written, selected)) refuse(simdjson::STRING_ERROR);
  }

  /// `written` lies in `copy_`, before a quote. The result is valid until the next call.
  std::optional<std::string_view> unescape(std::string_view written) {
    if (written.find('\\') == npos) return written;
    std::uint8_t* out = unescaped_.get();
    std::string_view value;
    const auto* const start = reinterpret_cast<const std::uint8_t*>(written.data());
    if (parser_.unescape(start, out).get(value)) return std::nullopt;
    return value;
  }

  static void check_scalar(std::string_view token) {
    if (is_json_number(token) || token == "true" || token == "false" || token == "null") return;
    refuse(quote(token) + " is not a value");
  }

  static void check_depth(const Place& place) {
    if (place.depth < max_json_depth) return;
    throw BadRecord("JSON nested more than " + std::to_string(max_json_depth) + " levels deep");
  }

  std::span<const JsonPath> paths_;
  ondemand::parser parser_;
  std::string_view document_;
  Visitor* visitor_ = nullptr;
  std::string copy_;
  std::unique_ptr<std::uint8_t[]> unescaped_;
  /// A stack of indices into `paths_`, with one run for each level of the walk.
  std::vector<std::size_t> live_;
};

JsonReader::JsonReader(std::span<const JsonPath> paths)
    : walker_(std::make_unique<Walker>(paths)) {}

JsonReader::~JsonReader() = default;

void JsonReader::read(std::string_view document, Visitor& visitor) {
  walker_->read(document, visitor);
}

std::optional<std::string> parse_json_string(std::string_view literal) {
  const simdjson::padded_string padded(literal);
  ondemand::parser parser;
  std::string_view value;
  if (parser.iterate(padded).get_string().get(value)) return std::nullopt;
  return std::string(value);
}

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text); }

}  // namespace escpipe::records
