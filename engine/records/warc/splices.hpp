#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace escpipe::warc {

/// Changes to parts of a text, all of whose other bytes are kept.
class Splices {
 public:
  explicit Splices(std::string_view text) : text_(text) {}

  /// `part` views the text, may be empty, and overlaps no other.
  void replace(std::string_view part, std::string with) {
    splices_.push_back({part, std::move(with)});
  }

  bool empty() const { return splices_.empty(); }

  std::string result() {
    std::ranges::stable_sort(splices_, {}, [](const Splice& splice) { return splice.part.data(); });
    std::string result;
    const char* uncopied = text_.data();
    for (const auto& [part, with] : splices_) {
      result.append(uncopied, part.data()).append(with);
      uncopied = part.data() + part.size();
    }
    result.append(uncopied, text_.data() + text_.size());
    return result;
  }

 private:
  struct Splice {
    std::string_view part;
    std::string with;
  };

  std::string_view text_;
  std::vector<Splice> splices_;
};

}  // namespace escpipe::warc
