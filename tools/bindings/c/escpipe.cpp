#include <escpipe/escpipe.h>

#include <bit>
#include <cstdio>
#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include <escpipe/escpipe.hpp>

#include "filters/charset/charset.hpp"
#include "tools/bindings/c/handle.hpp"

static_assert(ESCPIPE_NEED_INPUT == static_cast<int>(escpipe::Status::need_input));
static_assert(ESCPIPE_NEED_OUTPUT == static_cast<int>(escpipe::Status::need_output));
static_assert(ESCPIPE_DONE == static_cast<int>(escpipe::Status::done));
static_assert(ESCPIPE_ERROR == static_cast<int>(escpipe::Status::error));
static_assert(ESCPIPE_SERVED_AS_PLAIN_TEXT == static_cast<int>(escpipe::ServedAs::plain_text));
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
  if (served_as > ESCPIPE_SERVED_AS_PLAIN_TEXT) {
    throw escpipe::UsageError("served_as has a value that this version of escpipe does not know");
  }
  return {.keep = escpipe::ByteSet({options.keep, options.keep_size}),
          .input_is_utf8 = options.input_is_utf8 != 0,
          .output_must_be_utf8 = options.output_must_be_utf8 != 0,
          .whole_values = options.whole_values != 0,
          .charset = options.charset ? options.charset : "",
          .served_as = static_cast<escpipe::ServedAs>(served_as)};
}

std::string_view output_charset(const escpipe::Pipeline& pipeline,
                                const escpipe::Constraints& input) {
  const std::string_view converted = pipeline.traits().output_charset;
  if (!converted.empty()) return converted;
  if (input.input_is_utf8) return escpipe::utf8_name;
  const auto* const labelled =
      input.charset.empty() ? nullptr : escpipe::charset::find_charset(input.charset);
  return labelled ? labelled->name : "";
}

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
    std::string charset(output_charset(built, constraints));
    return new escpipe_pipeline{std::move(built), std::move(charset)};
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
  return pipeline->output_charset.empty() ? nullptr : pipeline->output_charset.c_str();
}

const char* escpipe_charset_name(size_t index) {
  const auto charsets = escpipe::charset::all_charsets();
  // The view is of a whole literal, so a NUL follows it.
  return index < charsets.size() ? charsets[index].name.data() : nullptr;
}

void escpipe_reset(escpipe_pipeline* pipeline) {
  pipeline->pipeline.reset();
  pipeline->message.clear();
}

void escpipe_free(escpipe_pipeline* pipeline) { delete pipeline; }
