#include <escpipe/escpipe.h>

#include <bit>
#include <cstdio>
#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include <escpipe/escpipe.hpp>

#include "filters/charset/charset.hpp"
#include "filters/page/charset/sniffing.hpp"
#include "tools/bindings/c/handle.hpp"

static_assert(ESCPIPE_NEED_INPUT == static_cast<int>(escpipe::Status::need_input));
static_assert(ESCPIPE_NEED_OUTPUT == static_cast<int>(escpipe::Status::need_output));
static_assert(ESCPIPE_DONE == static_cast<int>(escpipe::Status::done));
static_assert(ESCPIPE_ERROR == static_cast<int>(escpipe::Status::error));
static_assert(ESCPIPE_SERVED_AS_CSS == static_cast<int>(escpipe::ServedAs::css));
static_assert(ESCPIPE_SNIFFED_SIZE == escpipe::page::sniffed_size);
static_assert(ESCPIPE_FAULT_OTHER == static_cast<int>(escpipe::ErrorKind::other));

namespace {

/// The options of a program that may have been built against an older or a newer header.
escpipe_options read_options(const escpipe_options* given) {
  escpipe_options options{};
  if (!given) return options;
  if (given->size < sizeof given->size) {
    throw escpipe::UsageError("the size of escpipe_options is not set");
  }
  const std::string_view bytes(reinterpret_cast<const char*>(given), given->size);
  if (bytes.find_first_not_of('\0', sizeof options) != std::string_view::npos) {
    throw escpipe::UsageError("an option is set that this version of escpipe does not know");
  }
  bytes.copy(reinterpret_cast<char*>(&options), sizeof options);
  return options;
}

escpipe::Constraints constraints_of(const escpipe_options& options) {
  // Read as a number, since C may store one that is no enumerator.
  const auto served_as = std::bit_cast<unsigned>(options.served_as);
  if (served_as > ESCPIPE_SERVED_AS_CSS) {
    throw escpipe::UsageError("served_as has a value that this version of escpipe does not know");
  }
  return {.keep = escpipe::ByteSet({options.keep, options.keep_size}),
          .input_is_utf8 = options.input_is_utf8 != 0,
          .output_must_be_utf8 = options.output_must_be_utf8 != 0,
          .whole_values = options.whole_values != 0,
          .charset = options.charset ? options.charset : "",
          .served_as = static_cast<escpipe::ServedAs>(served_as)};
}

std::string_view output_charset(const escpipe::Traits& traits, const escpipe::Constraints& input) {
  if (!traits.output_charset.empty()) return traits.output_charset;
  if (input.input_is_utf8) return escpipe::utf8_name;
  const auto* const labelled =
      input.charset.empty() ? nullptr : escpipe::charset::find_charset(input.charset);
  return labelled ? labelled->name : "";
}

std::string_view converts_to(const escpipe::Traits& traits) {
  const bool only_documents = traits.converts_to.empty() && traits.converts_documents;
  return only_documents ? escpipe::utf8_name : traits.converts_to;
}

const char* null_if_empty(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

escpipe::StageStats stats_of(const escpipe_pipeline* pipeline, size_t stage) {
  return stage < pipeline->pipeline.size() ? pipeline->pipeline.stats(stage)
                                           : escpipe::StageStats{};
}

}  // namespace

#define SPELL(number) #number
#define SPELL_VERSION(major, minor, patch) SPELL(major) "." SPELL(minor) "." SPELL(patch)

const char* escpipe_version() {
  return SPELL_VERSION(ESCPIPE_VERSION_MAJOR, ESCPIPE_VERSION_MINOR, ESCPIPE_VERSION_PATCH);
}

escpipe_pipeline* escpipe_new_with(const char* pipeline, const escpipe_options* options,
                                   char* error, size_t error_size) {
  try {
    const escpipe_options known = read_options(options);
    const escpipe::Constraints constraints = constraints_of(known);
    escpipe::Pipeline built = escpipe::make_pipeline(
        pipeline ? pipeline : "", constraints,
        known.link_size != 0 ? known.link_size : escpipe::Pipeline::default_link_size);
    const escpipe::Traits traits = built.traits();
    return new escpipe_pipeline{.pipeline = std::move(built),
                                .output_charset = std::string(output_charset(traits, constraints)),
                                .converts_to = std::string(converts_to(traits)),
                                .output_type = std::string(traits.output_type)};
  } catch (const std::exception& failure) {
    if (error) std::snprintf(error, error_size, "%s", failure.what());
    return nullptr;
  }
}

escpipe_pipeline* escpipe_new(const char* pipeline, char* error, size_t error_size) {
  return escpipe_new_with(pipeline, nullptr, error, error_size);
}

escpipe_pipeline* escpipe_new_for_values(const char* pipeline, const char* keep, size_t keep_size,
                                         char* error, size_t error_size) {
  const escpipe_options options{
      .size = sizeof options, .keep = keep, .keep_size = keep_size, .whole_values = 1};
  return escpipe_new_with(pipeline, &options, error, error_size);
}

escpipe_pipeline* escpipe_new_for_text(const char* pipeline, char* error, size_t error_size) {
  const escpipe_options options{
      .size = sizeof options, .input_is_utf8 = 1, .output_must_be_utf8 = 1};
  return escpipe_new_with(pipeline, &options, error, error_size);
}

escpipe_status escpipe_step(escpipe_pipeline* pipeline, const char* in, size_t in_size,
                            size_t* consumed, char* out, size_t out_size, size_t* produced,
                            int last) {
  const escpipe::Step step = pipeline->pipeline.step({in, in_size}, {out, out_size}, last != 0);
  *consumed = step.consumed;
  *produced = step.produced;
  return static_cast<escpipe_status>(step.status);
}

const char* escpipe_error(const escpipe_pipeline* pipeline) {
  const escpipe::Error error = pipeline->pipeline.error();
  if (error.kind == escpipe::ErrorKind::none) return "";
  try {
    if (pipeline->message.empty()) pipeline->message = pipeline->pipeline.describe(error);
    return pipeline->message.c_str();
  } catch (const std::bad_alloc&) {
    return error.cause;
  }
}

escpipe_fault escpipe_error_kind(const escpipe_pipeline* pipeline) {
  return static_cast<escpipe_fault>(pipeline->pipeline.error().kind);
}

size_t escpipe_error_stage(const escpipe_pipeline* pipeline) {
  return pipeline->pipeline.error().stage;
}

uint64_t escpipe_error_offset(const escpipe_pipeline* pipeline) {
  return pipeline->pipeline.error().offset;
}

size_t escpipe_stage_count(const escpipe_pipeline* pipeline) { return pipeline->pipeline.size(); }

const char* escpipe_stage_name(const escpipe_pipeline* pipeline, size_t stage) {
  // The view is of a whole std::string, so a NUL follows it.
  return stats_of(pipeline, stage).name.data();
}

uint64_t escpipe_stage_bytes_in(const escpipe_pipeline* pipeline, size_t stage) {
  return stats_of(pipeline, stage).bytes_in;
}

uint64_t escpipe_stage_bytes_out(const escpipe_pipeline* pipeline, size_t stage) {
  return stats_of(pipeline, stage).bytes_out;
}

uint64_t escpipe_stage_escapes(const escpipe_pipeline* pipeline, size_t stage) {
  return stats_of(pipeline, stage).escapes;
}

const char* escpipe_output_charset(const escpipe_pipeline* pipeline) {
  return null_if_empty(pipeline->output_charset);
}

const char* escpipe_converts_to(const escpipe_pipeline* pipeline) {
  return null_if_empty(pipeline->converts_to);
}

const char* escpipe_output_type(const escpipe_pipeline* pipeline) {
  return null_if_empty(pipeline->output_type);
}

const char* escpipe_filter_name(size_t index) {
  try {
    const auto types = escpipe::builtin_catalogue().types();
    return index < types.size() ? types[index].name.c_str() : nullptr;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

const char* escpipe_charset_name(size_t index) {
  const auto charsets = escpipe::charset::all_charsets();
  // The view is of a whole literal, so a NUL follows it.
  return index < charsets.size() ? charsets[index].name.data() : nullptr;
}

const char* escpipe_find_charset(const char* label, size_t size) {
  const auto* const found = escpipe::charset::find_charset({label, size});
  return found ? found->name.data() : nullptr;
}

int escpipe_is_binary(const char* start, size_t size, const char* charset) {
  const auto* const labelled = charset ? escpipe::charset::find_charset(charset) : nullptr;
  return escpipe::page::is_binary({start, size}, labelled);
}

void escpipe_reset(escpipe_pipeline* pipeline) {
  pipeline->pipeline.reset();
  pipeline->message.clear();
}

void escpipe_free(escpipe_pipeline* pipeline) { delete pipeline; }
