#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

#include <escpipe/catalogue.hpp>

#include "filters/charset/charset.hpp"

namespace escpipe {

/// Reads the kinds of value that the built-in filters share. Each call may throw `UsageError`.
class OptionReader {
 public:
  explicit OptionReader(const Options& options) : options_(options) {}

  bool has(std::string_view name) const { return options_.contains(name); }

  /// Empty if the option is not given.
  std::string_view value(std::string_view name) const;

  /// A CHARS value: ASCII characters, any of which may be written %XX.
  ByteSet characters(std::string_view name) const;

  /// Null if the option is not given.
  const charset::Charset* charset(std::string_view name) const;

  /// The value of `repeat`.
  std::size_t passes() const;

  /// If `name` is given, refuses every option but these.
  void combines_only(std::string_view name, std::initializer_list<std::string_view> allowed) const;

 private:
  const Options& options_;
};

}  // namespace escpipe
