#include "engine/records/splicer.hpp"

namespace escpipe::records {

void Splicer::replace(std::string_view part, std::string_view replacement) {
  const auto start = static_cast<std::size_t>(part.data() - text_.data());
  out_.append(text_, read_, start - read_).append(replacement);
  read_ = start + part.size();
}

void Splicer::finish() { replace(text_.substr(text_.size()), ""); }

void Splicer::rewind(const Mark& mark) {
  read_ = mark.read;
  out_.resize(mark.written);
}

}  // namespace escpipe::records
