#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <escpipe/filter.hpp>

namespace escpipe::inline ESCPIPE_ABI {

/// A pipeline string, option or argument is wrong. The message names the word.
class ESCPIPE_EXPORT UsageError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
  ~UsageError() override;
};

/// A filter rejected its input.
class ESCPIPE_EXPORT DataError : public std::runtime_error {
 public:
  DataError(const Error& error, const std::string& message)
      : std::runtime_error(message), error_(error) {}
  ~DataError() override;
  const Error& error() const noexcept { return error_; }

 private:
  Error error_;
};

struct Stage {
  std::string name;
  std::unique_ptr<Filter> filter;
};

/// What one stage has done in the current stream.
struct StageStats {
  std::string_view name;
  std::uint64_t bytes_in = 0;
  std::uint64_t bytes_out = 0;
  std::uint64_t escapes = 0;
  std::uint64_t left_encoded = 0;
};

/// Filters in a row, with one fixed buffer between neighbours. Of several errors, the earliest in
/// the stream is the one reported.
class ESCPIPE_EXPORT Pipeline final : public Filter {
 public:
  static constexpr std::size_t max_stages = 32;
  static constexpr std::size_t default_link_size = 16 * 1024;

  /// Throws `UsageError` unless there are 1 to `max_stages` stages and `link_size` is positive.
  /// A stage that is itself a pipeline is replaced by its stages, so that errors can name them.
  explicit Pipeline(std::vector<Stage> stages, std::size_t link_size = default_link_size);
  Pipeline(Pipeline&&) noexcept;
  Pipeline& operator=(Pipeline&&) noexcept;
  ~Pipeline() override;

  Step step(std::string_view in, std::span<char> out, bool last) noexcept override;
  void reset() noexcept override;
  Error error() const noexcept override;
  std::uint64_t escapes() const noexcept override;
  Traits traits() const noexcept override;
  std::uint64_t left_encoded() const noexcept override;

  /// Filters `in` as one whole stream. Throws `DataError`.
  std::string apply(std::string_view in);

  /// The same, appended to `out`. On an error `out` gains the output before it and this is false.
  [[nodiscard]] bool append_to(std::string& out, std::string_view in);

  std::size_t size() const noexcept;
  StageStats stats(std::size_t stage) const noexcept;

  /// For people: "NAME (stage 2): byte 9 of its input: CAUSE".
  std::string describe(const Error& error) const;

 private:
  struct Slot;

  void append(Stage stage);
  Step step_chain(std::string_view in, std::span<char> out, bool last) noexcept;

  std::vector<Slot> slots_;
  std::size_t link_size_;
};

}  // namespace escpipe::inline ESCPIPE_ABI
