// What makes a record bad once a pipeline has run on it. Each throws `records::BadRecord`.
#pragma once

#include <optional>
#include <string_view>

#include <escpipe/catalogue.hpp>

#include "engine/records/editor.hpp"
#include "tools/archive/http/payload.hpp"

namespace escpipe::archive {

/// `bad`, with the field's name before its cause.
records::BadRecord in_field(std::string_view field, const records::BadRecord& bad);

/// With the error at which the pipeline has stopped.
[[noreturn]] void refuse_rejected(const Pipeline& pipeline);

/// `Editor::filter_part`, whose fault is then the pipeline's error alone.
std::optional<std::string_view> filter_text(std::string_view text, std::string_view field,
                                            records::Editor& editor);

/// Refuses a payload with bytes that became U+FFFD, if the pipeline is so strict that it would have
/// rejected them.
void check_strictly(const Payload& payload, const PipelineFactory& make_pipeline);

/// Refuses a result that is not UTF-8. `traits` are those of the pipeline that wrote it.
void check_utf8(std::string_view result, const Traits& traits);

bool is_ascii(std::string_view text);

}  // namespace escpipe::archive
