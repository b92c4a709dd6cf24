// Validates JSON and finds its strings. The one file that includes simdjson is json_reader.cpp.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/records/json_path.hpp"

namespace escpipe::records {

inline constexpr std::size_t max_json_depth = 1024;

/// A selected string. One with lone surrogate escapes, which no UTF-8 can stand for, comes as the
/// pieces around them.
struct JsonString {
  /// Between the quotes, as a view into the document.
  std::string_view written;
  /// Unescaped.
  std::string_view value;
};

class JsonReader {
 public:
  /// Selects the strings at or under `paths`, which must outlive it. With no path, all strings.
  explicit JsonReader(std::span<const JsonPath> paths);
  ~JsonReader();

  class Visitor {
   public:
    virtual void on_path_found(std::size_t path) = 0;
    virtual void on_string(const JsonString& string) = 0;

   protected:
    ~Visitor() = default;
  };

  /// Throws `BadRecord`, possibly after some visits, unless `document` is one valid JSON value.
  void read(std::string_view document, Visitor& visitor);

 private:
  class Walker;
  std::unique_ptr<Walker> walker_;
};

/// The value of `literal`, if that is a JSON string with its quotes.
std::optional<std::string> parse_json_string(std::string_view literal);

bool is_utf8(std::string_view text);

}  // namespace escpipe::records
