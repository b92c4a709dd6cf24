#include "engine/records/json/json_path.hpp"

#include <charconv>
#include <optional>
#include <utility>

#include <escpipe/pipeline.hpp>

#include "engine/core/wording.hpp"
#include "engine/records/json/json_filter.hpp"

namespace escpipe::records {
namespace {

class PathParser {
 public:
  explicit PathParser(std::string_view text) : text_(text), rest_(text) {}

  JsonPath parse() {
    JsonPath path;
    if (text_ == ".") return path;
    do {
      const bool has_dot = take('.');
      if (take('[')) {
        path.push_back(subscript());
      } else if (has_dot || path.empty()) {
        path.push_back(rest_.starts_with('"') ? quoted_key() : bare_key());
      } else {
        fail("'.' or '['");
      }
    } while (!rest_.empty());
    return path;
  }

 private:
  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  PathStep subscript() {
    if (take(']')) return {PathStep::Kind::every};
    PathStep step = rest_.starts_with('"') ? quoted_key() : index();
    if (!take(']')) fail("']'");
    return step;
  }

  PathStep index() {
    PathStep step{PathStep::Kind::index};
    const auto [end, error] =
        std::from_chars(rest_.data(), rest_.data() + rest_.size(), step.index);
    if (error != std::errc{}) fail("']', an index or a key in double quotes");
    rest_.remove_prefix(end - rest_.data());
    return step;
  }

  PathStep bare_key() {
    const std::string_view key = rest_.substr(0, rest_.find_first_of(".[]\""));
    if (key.empty()) fail("a key");
    rest_.remove_prefix(key.size());
    return {PathStep::Kind::key, std::string(key)};
  }

  PathStep quoted_key() {
    std::size_t closing = 1;
    while (closing < rest_.size() && rest_[closing] != '"')
      closing += rest_[closing] == '\\' ? 2 : 1;
    std::optional<std::string> key = parse_json_string(rest_.substr(0, closing + 1));
    if (!key) fail("a JSON string");
    rest_.remove_prefix(closing + 1);
    return {PathStep::Kind::key, std::move(*key)};
  }

  [[noreturn]] void fail(const std::string& expected) const {
    throw UsageError("bad field " + quote(text_) + ": expected " + expected + " at " +
                     (rest_.empty() ? "its end" : quote(rest_)) +
                     "; paths look like .text, .links[].url or .[\"a.b\"]");
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

JsonPath parse_json_path(std::string_view text) { return PathParser(text).parse(); }

}  // namespace escpipe::records
