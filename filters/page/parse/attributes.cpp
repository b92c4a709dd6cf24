#include "filters/page/parse/attributes.hpp"

#include <array>

#include "filters/html/reference_machine.hpp"

namespace escpipe::page {

std::string_view Attribute::value(std::string& storage, const html::ReferenceRules& rules) const {
  const auto is_respelled = [](char byte) { return byte == '&' || byte == '\r' || byte == 0; };
  const std::size_t plain = std::ranges::find_if(written, is_respelled) - written.begin();
  if (plain == written.size()) return written;

  html::ReferenceMachine reference(rules);
  reference.rules().attribute = true;
  const auto continues_reference = [&](std::uint8_t byte) {
    std::array<char, html::ReferenceMachine::max_burst> buffer;
    Error never;
    Emitter out(buffer.data(), never);
    const bool belongs = reference.feed(byte, out);
    storage.append(buffer.data(), out.end());
    return belongs;
  };
  storage = written.substr(0, plain);
  char previous = 0;
  for (const char byte : written.substr(plain)) {
    if (std::exchange(previous, byte) == '\r' && byte == '\n') continue;
    if (reference.active() && continues_reference(byte)) continue;
    switch (byte) {
      case '&': reference.begin(0); break;
      case '\r': storage += '\n'; break;
      case 0: storage += "\uFFFD"; break;
      default: storage += byte;
    }
  }
  if (reference.active()) continues_reference('"');
  return storage;
}

constinit const WantedAttributes::Buckets WantedAttributes::not_layout = [] {
  Buckets buckets{};
  for (const Name& name : {"source"_name, "use"_name, "path"_name, "svg"_name, "input"_name,
                           "script"_name, "link"_name, "img"_name, "a"_name}) {
    buckets[bucket_of(name.key())] = name.key();
  }
  return buckets;
}();

void WantedAttributes::add(const Name& element, const Name& attribute) {
  elements_ |= std::uint64_t{1} << bucket_of(element.key()) % 64;
  add_name(attribute);
}

void WantedAttributes::add_for_all(const Name& attribute) {
  elements_ = ~std::uint64_t{0};
  add_name(attribute);
}

void WantedAttributes::add_for_layout(const Name& attribute) {
  for_layout_ = true;
  add_name(attribute);
}

void WantedAttributes::add_name(const Name& attribute) {
  if (has(attribute.key())) return;
  std::uint64_t& held = buckets_[bucket_of(attribute.key())];
  held = held == 0 ? attribute.key() : crowded;
  attributes_.push_back(attribute.key());
  longest_name_ = std::max(longest_name_, attribute.size());
}

AttributeReader::AttributeReader(WantedAttributes wanted)
    : wanted_(std::move(wanted)), found_(wanted_.size() + 1), starts_(wanted_.size() + 1) {}

void AttributeReader::follow(std::string_view run, const Tokenizer& tokenizer) {
  if (state_ == State::idle) return;
  if (tokenizer.state() != Tokenizer::State::attribute_name) return add_to_value(run);
  for (const char byte : run) name_.push_back(static_cast<std::uint8_t>(byte));
}

void AttributeReader::follow_tag(std::uint8_t byte, Tokenizer::Event event, const Tag& read) {
  using enum Tokenizer::Event;
  switch (event) {
    case tag_name:
      clear();
      values_.take();
      if (!read.is_end && wanted_.any_of(read.name)) state_ = State::passing;
      return;
    case attribute_start:
      end_name();
      state_ = State::in_name;
      name_ = {};
      [[fallthrough]];
    case attribute_name: return name_.push_back(byte);
    case value: return add_to_value({reinterpret_cast<const char*>(&byte), 1});
    default:
      if (event != tag) return;
  }
  end_name();
  state_ = State::idle;
  starts_[size_] = values_.size();
  for (std::size_t i = 0; i < size_; ++i) {
    found_[i].written = values_.view().substr(starts_[i], starts_[i + 1] - starts_[i]);
  }
}

void AttributeReader::end_name() {
  if (state_ != State::in_name) return;
  starts_[size_] = values_.size();
  state_ = name_.exact() && add(name_.key(), {}) ? State::in_value : State::passing;
}

std::uint64_t AttributeReader::owner_of_value() {
  end_name();
  return state_ == State::in_value ? found_[size_ - 1].key : 0;
}

void AttributeReader::add_to_value(std::string_view bytes) {
  if (owner_of_value() == 0) return;
  values_.put(bytes.substr(0, Attribute::max_size - (values_.size() - starts_[size_ - 1])));
}

}  // namespace escpipe::page
