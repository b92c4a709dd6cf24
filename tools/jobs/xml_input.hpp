// XML's own way to UTF-8, in which only a mark and the declaration have a say.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <escpipe/filter.hpp>

#include "engine/io/sources.hpp"
#include "filters/page/charset/converter.hpp"

namespace escpipe::jobs {

/// Converts to UTF-8 from another charset, with a count of what had to be replaced.
class CountingDecoder final : public Filter {
 public:
  explicit CountingDecoder(const charset::Charset& from) : from_(from) { reset(); }

  Step step(std::string_view in, std::span<char> out, bool last) noexcept override;
  void reset() noexcept override;

  std::uint64_t replaced() const { return converter_.invalid_characters(); }

 private:
  const charset::Charset& from_;
  page::Converter converter_;
  std::string_view unwritten_;
  bool finished_ = false;
};

/// A document whose declaration says UTF-8, if it names a charset at all.
class RelabelledXml final : public io::LayeredSource {
 public:
  /// Reads as far as the declaration goes. Throws `IoError`.
  explicit RelabelledXml(Source& inner);

  /// What the declaration said, or empty.
  const std::string& label() const { return label_; }
  bool has_utf8_mark() const;

  std::size_t read(std::span<char> into) override;
  bool ready() override { return !start_.empty() || inner_.ready(); }
  io::ReadAhead* read_ahead() override { return io::read_ahead_of(inner_); }

 private:
  Source& inner_;
  std::string start_;
  std::string label_;
};

}  // namespace escpipe::jobs
