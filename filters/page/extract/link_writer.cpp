#include "filters/page/extract/link_writer.hpp"

#include <utility>

namespace escpipe::page {
namespace {

constexpr LinkAttribute base_href{"base"_name, "href"_name};

std::vector<LinkAttribute> with_base(std::vector<LinkAttribute> wanted, bool finds_base) {
  if (finds_base) wanted.push_back(base_href);
  return wanted;
}

/// https://url.spec.whatwg.org/#c0-control-or-space
bool is_trimmed(char byte) { return static_cast<std::uint8_t>(byte) <= ' '; }

}  // namespace

std::vector<LinkAttribute> hyperlinks() {
  return {{"a"_name, "href"_name}, {"area"_name, "href"_name}};
}

LinkWriter::LinkWriter(std::vector<LinkAttribute> wanted, const LineRules& rules, bool finds_base)
    : wanted_(with_base(std::move(wanted), finds_base)),
      rules_(rules),
      finds_base_(finds_base),
      links_(wanted_.size() * (max_link + 1)),
      output_(wanted_.size() * (max_link + 1) + 3 * max_slice + kernel_overrun) {}

void LinkWriter::begin_tag(const Tag& tag) {
  in_tag_ = wants(tag);
  element_ = tag.name;
  seen_ = 0;
}

void LinkWriter::begin_attribute() {
  end_attribute();
  attribute_ = {};
  in_name_ = true;
}

void LinkWriter::add_to_name(std::string_view bytes) {
  for (const char byte : bytes) attribute_.push_back(static_cast<std::uint8_t>(byte));
}

void LinkWriter::end_name() {
  in_name_ = false;
  for (std::size_t index = 0; index < wanted_.size(); ++index) {
    if (wanted_[index].attribute != attribute_ || wanted_[index].element != element_) continue;
    in_link_ = (seen_ >> index & 1) == 0;
    seen_ |= std::uint32_t{1} << index;
    link_ = links_.end();
    return;
  }
}

void LinkWriter::add_to_value(std::string_view bytes) {
  char* const start = link_;
  char* end = links_.end();
  for (const char byte : bytes) {
    const bool full = end == start + max_link;
    if (is_trimmed(byte)) {
      if (end == start || full || byte == '\t' || byte == '\n' || byte == '\r') continue;
      *end++ = byte == '\f' ? rules_.spelling_of(byte) : byte;
    } else if (full) {
      too_long_ = true;
      break;
    } else {
      *end++ = byte;
    }
  }
  links_.set_end(end);
}

void LinkWriter::end_attribute() {
  if (!wants_value()) return;
  in_link_ = false;
  char* end = std::exchange(too_long_, false) ? link_ : links_.end();
  while (end > link_ && is_trimmed(end[-1])) --end;
  links_.set_end(end);
  if (end > link_) links_.put(rules_.spelling_of('\n'));
}

void LinkWriter::end_tag(bool counts) {
  end_attribute();
  in_tag_ = false;
  const std::string_view links = links_.take();
  if (!counts || seen_ == 0) return;
  const std::string_view unended = links.substr(0, links.size() - 1);
  if (finds_base_ && element_ == base_href.element) {
    if (!base_) base_ = {std::string(unended), written_};
  } else if (!links.empty()) {
    const bool ends_line = rules_.ends_last_line();
    if (!ends_line && written_ > 0) output_.put(links.back());
    output_.put(ends_line ? links : unended);
    written_ += links.size();
  }
}

void LinkWriter::reset() {
  in_tag_ = in_name_ = in_link_ = too_long_ = false;
  base_.reset();
  links_.take();
  output_.take();
  written_ = 0;
}

}  // namespace escpipe::page
