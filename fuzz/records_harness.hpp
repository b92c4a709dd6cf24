// The properties that every record format has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <escpipe/escpipe.hpp>

#include "engine/io/memory.hpp"
#include "engine/records/feed.hpp"

namespace escpipe::records::fuzzing {

inline void require(bool condition) {
  if (!condition) std::abort();
}

/// Promises nothing, so every value is run. It copies each, or else masks it as "x".
class Probe final : public Filter {
 public:
  explicit Probe(bool masks) : masks_(masks) {}

  Step step(std::string_view in, std::span<char> out, bool) noexcept override {
    if (masks_) return {in.size(), std::string_view("x").copy(out.data(), 1), Status::done};
    const std::size_t size = in.copy(out.data(), out.size());
    return {size, size, size == in.size() ? Status::done : Status::need_output};
  }
  void reset() noexcept override {}

 private:
  bool masks_;
};

template <bool Masks>
Pipeline probe(const Constraints&) {
  std::vector<Stage> stages;
  stages.push_back({"probe", std::make_unique<Probe>(Masks)});
  return Pipeline(std::move(stages));
}

inline Pipeline decode(const Constraints& constraints) {
  return make_pipeline("url-decode:plus | html-decode", constraints, 64);
}

/// Filters `input`, given `step` more bytes at a time. The block runner would do the same, but
/// setting it up costs many times more than a small input does.
inline std::string filtered(std::string_view input, const Options& options,
                            const PipelineFactory& factory, std::size_t step = 4096) {
  const Request request(options, factory);
  BatchRewriter rewriter(request);
  Feed feed(request);
  io::StringSink sink;
  for (std::size_t at = 0; at < input.size(); at += step) {
    feed.push(input.substr(at, step), rewriter, sink);
  }
  feed.finish(rewriter, sink);
  return sink.text();
}

/// A pipeline that changes nothing gives back the input, however that is cut.
inline void check_identity(std::string_view input, Options options) {
  options.on_error = OnError::keep;
  if (input.size() % 2 == 1) options.max_record = input.size() / 4;
  try {
    require(filtered(input, options, probe<false>, 1 + input.size() / 3) == input);
  } catch (const RecordError&) {
    // A table's heading may be refused, and so may a document that is cut off or passes a limit.
    require(options.format == Format::csv || options.format == Format::tsv ||
            options.format == Format::json || options.format == Format::xml);
  }
}

/// Nothing if the input is refused.
inline std::optional<std::string> try_filter(std::string_view input, const Options& options,
                                             const PipelineFactory& factory,
                                             std::size_t step = 4096) {
  try {
    return filtered(input, options, factory, step);
  } catch (const RecordError&) {
    return std::nullopt;
  }
}

/// In any view, the output does not depend on how the input is cut.
inline void check_cuts(std::string_view input, Options options) {
  options.on_error = OnError::skip;
  options.view = static_cast<View>(input.size() % 3);
  if (input.size() % 2 == 1) options.max_record = input.size() / 4;
  require(try_filter(input, options, decode, 1 + input.size() % 7) ==
          try_filter(input, options, decode, input.size() + 1));
}

/// Decoding the well-formed records never fails, and leaves all but their values as it was.
inline void check_shape(std::string_view input, Options options) {
  // A BOM, decoded or not, counts only on the first line.
  options.on_error = OnError::skip;
  const std::string good = filtered('\n' + std::string(input), options, probe<false>);
  // In a log, a first field that starts with %23 is refused.
  options.on_error = options.format == Format::log ? OnError::keep : OnError::fail;
  const std::string decoded = filtered(good, options, decode);

  options.fields.clear();
  const auto shape = [&](std::string_view text) {
    std::string masked = filtered(text, options, probe<true>);
    if (options.format == Format::csv) std::erase(masked, '"');
    return masked;
  };
  require(shape(decoded) == shape(good));
}

inline std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace escpipe::records::fuzzing
