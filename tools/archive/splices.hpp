#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace escpipe::warc {

/// Changes to parts of a text, all of whose other bytes are kept.
class Splices {
 public:
  explicit Splices(std::string_view text) : text_(text) {}

  /// `part` views the text, may be empty, and overlaps no other.
  void replace(std::string_view part, std::string with) {
    splices_.emplace(part.data(), Splice{part.size(), std::move(with)});
  }

  bool empty() const { return splices_.empty(); }

  std::string result() const {
    std::string result;
    const char* uncopied = text_.data();
    for (const auto& [start, splice] : splices_) {
      result.append(uncopied, start).append(splice.with);
      uncopied = start + splice.size;
    }
    result.append(uncopied, text_.data() + text_.size());
    return result;
  }

 private:
  struct Splice {
    std::size_t size;
    std::string with;
  };

  std::string_view text_;
  std::multimap<const char*, Splice> splices_;
};

}  // namespace escpipe::warc
