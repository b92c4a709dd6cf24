#include <escpipe/escpipe.h>

#include <cstdio>
#include <exception>
#include <string>

#include <escpipe/escpipe.hpp>

#include "tools/bindings/c/handle.hpp"

static_assert(ESCPIPE_NEED_INPUT == static_cast<int>(escpipe::Status::need_input));
static_assert(ESCPIPE_NEED_OUTPUT == static_cast<int>(escpipe::Status::need_output));
static_assert(ESCPIPE_DONE == static_cast<int>(escpipe::Status::done));
static_assert(ESCPIPE_ERROR == static_cast<int>(escpipe::Status::error));

namespace {

escpipe_pipeline* create(const char* pipeline, const escpipe::Constraints& constraints, char* error,
                         size_t error_size) {
  try {
    return new escpipe_pipeline{escpipe::make_pipeline(pipeline ? pipeline : "", constraints)};
  } catch (const std::exception& failure) {
    if (error) std::snprintf(error, error_size, "%s", failure.what());
    return nullptr;
  }
}

}  // namespace

escpipe_pipeline* escpipe_new(const char* pipeline, char* error, size_t error_size) {
  return create(pipeline, {}, error, error_size);
}

escpipe_pipeline* escpipe_new_for_values(const char* pipeline, const char* keep, size_t keep_size,
                                         char* error, size_t error_size) {
  const escpipe::Constraints constraints{.keep = escpipe::ByteSet({keep, keep_size}),
                                         .whole_values = true};
  return create(pipeline, constraints, error, error_size);
}

escpipe_pipeline* escpipe_new_for_text(const char* pipeline, char* error, size_t error_size) {
  return create(pipeline, {.input_is_utf8 = true, .output_must_be_utf8 = true}, error, error_size);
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

size_t escpipe_error_stage(const escpipe_pipeline* pipeline) {
  return pipeline->pipeline.error().stage;
}

uint64_t escpipe_error_offset(const escpipe_pipeline* pipeline) {
  return pipeline->pipeline.error().offset;
}

void escpipe_reset(escpipe_pipeline* pipeline) {
  pipeline->pipeline.reset();
  pipeline->message.clear();
}

void escpipe_free(escpipe_pipeline* pipeline) { delete pipeline; }
