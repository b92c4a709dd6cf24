#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <escpipe/io.hpp>

#include "engine/io/buffer.hpp"

namespace escpipe::records {

/// Makes a copy of a text with some parts replaced. With none replaced, nothing is copied.
class Splicer {
 public:
  explicit Splicer(std::string_view text = {}) : rest_(text) {}

  void start(std::string_view text) {
    rest_ = text;
    changed_ = false;
    copy_.clear();
  }

  /// `part` is a view into the text, may be empty, and lies after all that were replaced before it.
  void replace(std::string_view part, std::string_view replacement) {
    open(part).append(replacement);
  }

  /// The same for a replacement that the caller appends to the buffer.
  io::Buffer& open(std::string_view part) {
    const auto start = static_cast<std::size_t>(part.data() - rest_.data());
    copy_.append(rest_.substr(0, start));
    rest_.remove_prefix(start + part.size());
    latest_ = copy_.size();
    changed_ = true;
    return copy_;
  }

  std::string_view latest_replacement() const { return spliced().substr(latest_); }

  /// Puts text around the latest replacement.
  void enclose(std::string_view before, std::string_view after) {
    const std::size_t size = copy_.size() - latest_;
    char* const start = copy_.room(before.size()).data() - size;
    std::char_traits<char>::move(start + before.size(), start, size);
    copy_.commit(before.copy(start, before.size()));
    copy_.append(after);
  }

  bool changed() const { return changed_; }

  /// The result is `spliced`, followed by `rest`, which is the end of the text.
  std::string_view spliced() const { return copy_.view(); }
  std::string_view rest() const { return rest_; }

  std::size_t size() const { return copy_.size() + rest_.size(); }
  std::string result() const { return std::string(spliced()).append(rest_); }
  void write_to(Sink& out) const {
    out.write(spliced());
    out.write(rest_);
  }

 private:
  std::string_view rest_;
  bool changed_ = false;
  io::Buffer copy_;
  /// Where in `copy_` the latest replacement starts.
  std::size_t latest_ = 0;
};

}  // namespace escpipe::records
