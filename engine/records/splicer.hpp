#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace escpipe::records {

/// Copies a text with some parts replaced. What lies between two parts is copied in one piece.
class Splicer {
 public:
  /// Appends to `out`.
  Splicer(std::string_view text, std::string& out) : text_(text), out_(out) {}

  /// `part` is a view into the text, after all parts that were replaced before it.
  void replace(std::string_view part, std::string_view replacement);

  /// Copies what follows the last part.
  void finish();

  struct Mark {
    std::size_t read = 0;
    std::size_t written = 0;
    friend bool operator==(const Mark&, const Mark&) = default;
  };
  Mark mark() const { return {read_, out_.size()}; }

  /// Undoes the replacements made since `mark`.
  void rewind(const Mark& mark);

 private:
  std::string_view text_;
  std::string& out_;
  std::size_t read_ = 0;
};

}  // namespace escpipe::records
