#pragma once

#include "tools/bindings/python/native/interpreter.hpp"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <escpipe/catalogue.hpp>

#include "engine/io/buffer.hpp"
#include "engine/simd/byte_finder.hpp"
#include "engine/simd/utf8_validator.hpp"

namespace escpipe::python {

enum class ValueType { bytes, text };

/// What becomes of one of many values, if a filter rejects it.
enum class OnError { raise, keep, null };

/// Filters whole values of one type, on one thread at a time, and needs no GIL.
class ValueFilter {
 public:
  ValueFilter(const std::string& pipeline, ValueType type);

  const Traits& traits() const { return traits_; }
  const simd::ByteFinder& triggers() const { return triggers_; }
  /// The same, if they are ASCII and few enough to look for one at a time.
  const std::optional<std::string>& few_triggers() const { return few_triggers_; }

  /// Appends the result to `out` and returns true, unless it equals the value. Throws `DataError`,
  /// or `UsageError` if text turns into something else.
  bool append_if_changed(std::string_view value, io::Buffer& out, LongWork& work);

  /// Whether it is cheap to keep: `scratch`, and a filter that holds values, grow with the longest.
  bool is_small() const { return longest_value_ <= 1 << 20; }

  /// For its user's results, so that a short value costs no allocation.
  io::Buffer scratch;

 private:
  Pipeline pipeline_;
  Traits traits_ = pipeline_.traits();
  simd::ByteFinder triggers_{traits_.triggers};
  std::optional<std::string> few_triggers_;
  bool checks_utf8_;
  simd::Utf8Validator utf8_;
  std::size_t longest_value_ = 0;
};

/// The filters of one pipeline string, lent to one call each. The GIL guards it.
class FilterPool {
 public:
  class Loan {
   public:
    Loan(FilterPool& pool, ValueType type);
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan();

    ValueFilter& operator*() const { return *filter_; }
    ValueFilter* operator->() const { return filter_.get(); }

   private:
    std::vector<std::unique_ptr<ValueFilter>>& idle_;
    std::unique_ptr<ValueFilter> filter_;
  };

  /// Throws `UsageError`.
  explicit FilterPool(std::string pipeline);

 private:
  std::string pipeline_;
  /// By `ValueType`.
  std::array<std::vector<std::unique_ptr<ValueFilter>>, 2> idle_;
};

}  // namespace escpipe::python
