#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace escpipe::records {

/// Makes a copy of a text with some parts replaced. With none replaced, nothing is copied.
class Splicer {
 public:
  void start(std::string_view text) {
    text_ = text;
    read_ = 0;
    changed_ = false;
    copy_.clear();
  }

  /// `part` is a view into the text, after all the parts that were replaced before it.
  void replace(std::string_view part, std::string_view replacement) {
    const auto start = static_cast<std::size_t>(part.data() - text_.data());
    copy_.append(text_, read_, start - read_).append(replacement);
    read_ = start + part.size();
    changed_ = true;
  }

  bool changed() const { return changed_; }

  /// The result is `spliced`, followed by `rest`, which is the end of the text.
  std::string_view spliced() const { return copy_; }
  std::string_view rest() const { return text_.substr(read_); }

 private:
  std::string_view text_;
  std::size_t read_ = 0;
  bool changed_ = false;
  std::string copy_;
};

}  // namespace escpipe::records
