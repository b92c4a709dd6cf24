#include <escpipe/catalogue.hpp>

#include <algorithm>
#include <utility>

#include "engine/core/pipeline_string.hpp"
#include "engine/core/wording.hpp"

namespace escpipe {
namespace {

FilterType::Passes make_passes(const ParsedStage& stage, const Constraints& constraints) {
  try {
    return stage.type->make(stage.options, constraints);
  } catch (const UsageError& error) {
    throw UsageError(stage.type->name + ": " + error.what());
  }
}

/// Updates what is known of a text for its having passed a filter.
void pass_through(const Traits& filter, Constraints& text) {
  if (filter.output_charset.empty()) {
    text.input_is_utf8 &= filter.preserves_utf8;
  } else {
    text.charset = filter.output_charset;
    text.input_is_utf8 = filter.output_charset == utf8_name;
  }
}

/// The first charset that these stages are told to read their input in; or nothing.
std::string_view first_named_charset(std::span<const ParsedStage> stages) {
  for (const ParsedStage& stage : stages) {
    const auto named = stage.options.find(stage.type->input_charset_option);
    if (named != stage.options.end()) return named->second;
  }
  return {};
}

}  // namespace

void Catalogue::add(FilterType type) {
  if (std::ranges::count(types_, type.name, &FilterType::name) != 0) {
    throw UsageError("there is already a filter named " + quote(type.name));
  }
  types_.push_back(std::move(type));
}

Pipeline Catalogue::build(std::string_view pipeline, const Constraints& constraints,
                          std::size_t link_size) const {
  const std::vector<ParsedStage> parsed = parse_pipeline(pipeline, types_);
  const auto escapes_any_byte = [](const ParsedStage& s) { return s.type->escapes_any_byte; };

  std::vector<Stage> stages;
  Constraints known = constraints;
  if (known.input_is_utf8) known.charset = utf8_name;
  for (auto stage = parsed.begin(); stage != parsed.end(); ++stage) {
    Constraints own = known;
    own.read_as = first_named_charset({stage + 1, parsed.end()});
    if (std::any_of(stage + 1, parsed.end(), escapes_any_byte)) {
      own.keep = {};
      own.output_must_be_utf8 = own.keep_noncharacters = false;
    }
    for (std::unique_ptr<Filter>& pass : make_passes(*stage, own)) {
      pass_through(pass->traits(), known);
      stages.push_back({stage->type->name, std::move(pass)});
    }
  }
  return Pipeline(std::move(stages), link_size);
}

}  // namespace escpipe
