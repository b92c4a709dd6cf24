#include "tools/jobs/xml_input.hpp"

#include <array>
#include <optional>
#include <utility>

#include "engine/records/xml/xml_declaration.hpp"
#include "tools/jobs/input.hpp"

namespace escpipe::jobs {

Step CountingDecoder::step(std::string_view in, std::span<char> out, bool last) noexcept {
  std::string_view rest = in;
  for (std::size_t produced = 0;;) {
    const std::size_t size = unwritten_.copy(out.data() + produced, out.size() - produced);
    unwritten_.remove_prefix(size);
    produced += size;
    if (!unwritten_.empty()) return {in.size() - rest.size(), produced, Status::need_output};
    if (!rest.empty()) {
      unwritten_ = converter_.convert(rest);
    } else if (last && !std::exchange(finished_, true)) {
      unwritten_ = converter_.finish();
    } else {
      return {in.size(), produced, last ? Status::done : Status::need_input};
    }
  }
}

void CountingDecoder::reset() noexcept {
  converter_.start(from_);
  unwritten_ = {};
  finished_ = false;
}

RelabelledXml::RelabelledXml(Source& inner) : inner_(inner) {
  std::optional<std::string_view> label;
  while (!label) {
    std::array<char, 256> bytes;
    const std::size_t size = inner.read(bytes);
    start_.append(bytes.data(), size);
    if (size > 0 && utf8_bom.starts_with(start_)) continue;
    const std::size_t mark = has_utf8_mark() ? utf8_bom.size() : 0;
    label = records::declared_encoding(std::string_view(start_).substr(mark), size == 0);
  }
  label_ = *label;
  if (label_.empty() || charset::find_charset(label_) == &charset::utf8()) return;
  start_.replace(label->data() - start_.data(), label->size(), "utf-8");
}

bool RelabelledXml::has_utf8_mark() const { return start_.starts_with(utf8_bom); }

std::size_t RelabelledXml::read(std::span<char> into) {
  if (start_.empty()) return inner_.read(into);
  const std::size_t size = start_.copy(into.data(), into.size());
  start_.erase(0, size);
  return size;
}

}  // namespace escpipe::jobs
