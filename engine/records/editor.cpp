#include "engine/records/editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/core/wording.hpp"

namespace escpipe::records {
namespace {

constexpr std::size_t piece_size = 32 * 1024;
/// A result of up to this size is made whatever the output's limit, which cuts it as it is written.
constexpr std::uint64_t harmless_result = 4 << 20;

Constraints constraints_for(const Request& request, Constraints own) {
  const Constraints& known = request.known;
  if (request.options.view == View::values) {
    own.keep = ByteSet("\r\n");
    own.output_must_be_utf8 = own.keep_noncharacters = false;
  }
  own.keep = own.keep | known.keep;
  own.input_is_utf8 |= known.input_is_utf8;
  own.output_must_be_utf8 |= known.output_must_be_utf8;
  own.whole_values = true;
  return own;
}

void append(std::string_view text, Escape escape, io::Buffer& out) {
  escape ? escape(text, out) : out.append(text);
}

}  // namespace

ResultTooLong::ResultTooLong(std::uint64_t max_output)
    : IoError(Kind::output_limit, fmt::format("the output is longer than {} bytes", max_output)) {}

Editor::Editor(const Request& request, const Constraints& constraints, Locate locate)
    : request_(request),
      view_(request.options.view),
      locate_(std::move(locate)),
      constraints_(constraints_for(request, constraints)),
      pipeline_(request.make_pipeline(constraints_)),
      traits_(pipeline_.traits()),
      triggers_(traits_.triggers),
      ledger_{.fields_seen = std::vector<bool>(request.options.fields.size())} {
  // A format that must be UTF-8 checks each result itself.
  if (request.known.input_is_utf8 && !traits_.preserves_utf8 && !constraints.output_must_be_utf8 &&
      view_ != View::values) {
    charsets_.emplace(traits_);
  }
}

void Editor::keep_also(const ByteSet& bytes) {
  if (bytes == also_kept_ || view_ == View::values) return;
  Constraints stricter = constraints_;
  stricter.keep = stricter.keep | bytes;
  pipeline_ = request_.make_pipeline(stricter);
  traits_ = pipeline_.traits();
  triggers_ = simd::ByteFinder(traits_.triggers);
  also_kept_ = bytes;
}

Ledger Editor::take_ledger() {
  return std::exchange(ledger_, {.fields_seen = ledger_.fields_seen});
}

void Editor::start(std::string_view record) {
  splicer_.start(record);
  listing_.clear();
  bypassed_ = false;
  if (charsets_) charsets_->start_record();
}

Fate Editor::reject(std::string_view record, const Problem& problem,
                    const std::function<void()>& visit) {
  start(record);
  const RecordError fault(locate_(record.data()), problem);
  if (!ledger_.reject(fault, request_.options.on_error)) return Fate::skipped;
  if (view_ == View::values) {
    bypassed_ = true;
    try {
      visit();
    } catch (const BadRecord&) {
      // A malformed record has no values to speak of.
      listing_.clear();
    }
  }
  return Fate::kept;
}

/// Returns whether the result differs from `text`. Only then is it appended, to the buffer that
/// `open(same, piece, ends)` gives when it is shown the first piece that differs.
template <class Open>
bool Editor::run(std::string_view text, Escape escape, const Open& open) {
  const std::span<char> room = piece_.room(piece_size);
  io::Buffer* out = nullptr;
  std::size_t same = 0;
  std::string_view unread = text;
  pipeline_.reset();
  for (bool ends = false; !ends;) {
    const Step step = pipeline_.step(unread, room, true);
    if (step.status == Status::error) {
      throw BadRecord(
          {fmt::format("in the value {}: {}", quote(text), pipeline_.describe(pipeline_.error())),
           Problem::Kind::bad_value});
    }
    unread.remove_prefix(step.consumed);
    ends = step.status == Status::done;
    const std::string_view piece(room.data(), step.produced);
    if (!out) {
      if (ends ? text.substr(same) == piece : text.substr(same).starts_with(piece)) {
        same += piece.size();
        continue;
      }
      out = &open(same, piece, ends);
      if (same > 0) append(text.substr(0, same), escape, *out);
    }
    append(piece, escape, *out);
    if (out->size() > std::max(request_.max_output, harmless_result)) {
      throw ResultTooLong(request_.max_output);
    }
  }
  ledger_.stages.add(pipeline_);
  return out != nullptr;
}

bool Editor::rewrite(const Value& value) {
  return run(value.text, value.escape,
             [&](std::size_t same, std::string_view piece, bool ends) -> io::Buffer& {
               if (view_ == View::changes) difference_ = {value.text, same, piece, ends};
               return splicer_.open(value.written);
             });
}

void Editor::list(const Value& value) {
  const auto open = [&](auto...) -> io::Buffer& {
    // The splicer is what tells that a record has changed.
    splicer_.open(splicer_.rest().substr(0, 0));
    return listing_;
  };
  if (bypassed_ || !has_trigger(value.text) || !run(value.text, append_on_one_line, open)) {
    append_on_one_line(value.text, listing_);
  }
}

void Editor::list_change(const Value& value, std::string_view field) {
  std::string heading = describe(locate_(value.written.data()));
  if (!request_.input_name.empty()) heading = request_.input_name + ": " + heading;
  if (!field.empty()) heading += ": " + printable(field);
  append_change(heading, value.text, difference_, request_.options.colour, listing_);
}

void refuse_result(std::string_view value, std::string_view predicament) {
  throw BadRecord(
      {fmt::format("the value {} would {}", quote(value), predicament), Problem::Kind::bad_value});
}

}  // namespace escpipe::records
