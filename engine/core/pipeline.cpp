#include <escpipe/pipeline.hpp>

#include <array>
#include <utility>

namespace escpipe {

// Defined here so that the types have one identity, that of the library.
UsageError::~UsageError() = default;
DataError::~DataError() = default;

struct Pipeline::Slot {
  Stage stage;
  /// Where every stage but the last writes.
  std::unique_ptr<char[]> link;
  /// The part of `link` that the next stage has yet to read.
  std::string_view unread;
  Status status = Status::need_input;
  std::uint64_t bytes_in = 0;
  std::uint64_t bytes_out = 0;
  /// Its error has passed through the later stages.
  bool reported = false;

  Step run(std::string_view in, std::span<char> out, bool last) noexcept {
    if (status == Status::done || status == Status::error) return {0, 0, status};
    // By fields: a copy of the whole would stall on the stores that have just made it.
    const auto [consumed, produced, new_status] = stage.filter->step(in, out, last);
    status = new_status;
    bytes_in += consumed;
    bytes_out += produced;
    return {consumed, produced, status};
  }
};

Pipeline::Pipeline(std::vector<Stage> stages, std::size_t link_size) : link_size_(link_size) {
  if (stages.empty()) throw UsageError("the pipeline is empty");
  if (stages.size() > max_stages) {
    throw UsageError("too many stages: a pipeline has at most " + std::to_string(max_stages) +
                     ", repeats counted");
  }
  if (link_size == 0) throw UsageError("the buffer between stages needs at least one byte");
  slots_.reserve(stages.size());
  for (Stage& stage : stages) {
    if (auto* const nested = dynamic_cast<Pipeline*>(stage.filter.get())) {
      for (Slot& slot : nested->slots_) append(std::move(slot.stage));
    } else {
      append(std::move(stage));
    }
  }
}

void Pipeline::append(Stage stage) {
  if (!slots_.empty()) slots_.back().link = std::make_unique_for_overwrite<char[]>(link_size_);
  slots_.push_back({std::move(stage)});
}

Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;
Pipeline::~Pipeline() = default;

Step Pipeline::step(std::string_view in, std::span<char> out, bool last) noexcept {
  Slot& first = slots_.front();
  if (first.link) return step_chain(in, out, last);
  return first.run(in, out, last);
}

// A stage runs only when all those after it are starved. So its link is empty whenever it writes,
// and its error surfaces only after the later stages have seen everything before it.
Step Pipeline::step_chain(std::string_view in, std::span<char> out, bool last) noexcept {
  const std::size_t in_size = in.size();
  std::size_t produced = 0;
  const auto finish = [&](Status status) { return Step{in_size - in.size(), produced, status}; };

  for (std::size_t index = slots_.size() - 1;;) {
    Slot& slot = slots_[index];
    std::string_view& input = index == 0 ? in : slots_[index - 1].unread;
    const bool input_ends = index == 0 ? last : slots_[index - 1].status == Status::done;

    if (slot.status == Status::need_input && input.empty() && !input_ends) {
      if (index == 0) return finish(Status::need_input);
      --index;
    } else if (slot.status == Status::error) {
      slot.reported = true;
      return finish(Status::error);
    } else if (slot.link) {
      const Step step = slot.run(input, {slot.link.get(), link_size_}, input_ends);
      input.remove_prefix(step.consumed);
      slot.unread = {slot.link.get(), step.produced};
      ++index;
    } else {
      const Step step = slot.run(input, out.subspan(produced), input_ends);
      input.remove_prefix(step.consumed);
      produced += step.produced;
      if (step.status == Status::need_output || step.status == Status::done) {
        return finish(step.status);
      }
    }
  }
}

void Pipeline::reset() noexcept {
  for (Slot& slot : slots_) {
    slot.stage.filter->reset();
    slot.unread = {};
    slot.status = Status::need_input;
    slot.bytes_in = slot.bytes_out = 0;
    slot.reported = false;
  }
}

Error Pipeline::error() const noexcept {
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    const Slot& slot = slots_[index];
    if (slot.status != Status::error || (slot.link && !slot.reported)) continue;
    Error error = slot.stage.filter->error();
    if (error.kind == ErrorKind::none) error.kind = ErrorKind::other;
    error.stage = index;
    return error;
  }
  return {};
}

std::uint64_t Pipeline::escapes() const noexcept {
  std::uint64_t total = 0;
  for (const Slot& slot : slots_) total += slot.stage.filter->escapes();
  return total;
}

std::uint64_t Pipeline::left_encoded() const noexcept {
  std::uint64_t total = 0;
  for (const Slot& slot : slots_) total += slot.stage.filter->left_encoded();
  return total;
}

Traits Pipeline::traits() const noexcept {
  Traits all{.triggers = {}, .resets_at_line_feed = true, .preserves_utf8 = true};
  bool line_feed_arrives = true;
  for (const Slot& slot : slots_) {
    const Traits stage = slot.stage.filter->traits();
    all.triggers = all.triggers | stage.triggers;
    all.resets_at_line_feed &= stage.resets_at_line_feed && line_feed_arrives;
    all.preserves_utf8 &= stage.preserves_utf8;
    if (!stage.output_charset.empty()) all.output_charset = stage.output_charset;
    if (!stage.output_type.empty()) all.output_type = stage.output_type;
    if (!stage.converts_to.empty()) all.converts_to = stage.converts_to;
    all.converts_documents |= stage.converts_documents;
    line_feed_arrives &= !stage.triggers.contains('\n');
  }
  return all;
}

std::string Pipeline::apply(std::string_view in) {
  std::string out;
  out.reserve(in.size());
  if (!append_to(out, in)) throw DataError(error(), describe(error()));
  return out;
}

bool Pipeline::append_to(std::string& out, std::string_view in) {
  reset();
  std::array<char, default_link_size> buffer;
  for (;;) {
    const Step result = step(in, buffer, true);
    in.remove_prefix(result.consumed);
    out.append(buffer.data(), result.produced);
    if (result.status != Status::need_output) return result.status == Status::done;
  }
}

std::size_t Pipeline::size() const noexcept { return slots_.size(); }

StageStats Pipeline::stats(std::size_t stage) const noexcept {
  const Slot& slot = slots_[stage];
  const Filter& filter = *slot.stage.filter;
  return {slot.stage.name, slot.bytes_in, slot.bytes_out, filter.escapes(), filter.left_encoded()};
}

std::string Pipeline::describe(const Error& error) const {
  std::string text = slots_.at(error.stage).stage.name;
  if (slots_.size() > 1) text += " (stage " + std::to_string(error.stage + 1) + ")";
  text += ": byte " + std::to_string(error.offset);
  if (error.stage > 0) text += " of its input";
  return text + ": " + error.cause;
}

}  // namespace escpipe
