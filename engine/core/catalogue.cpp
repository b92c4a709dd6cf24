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
  bool input_is_utf8 = constraints.input_is_utf8;
  for (auto stage = parsed.begin(); stage != parsed.end(); ++stage) {
    Constraints own = constraints;
    own.input_is_utf8 = input_is_utf8;
    if (std::any_of(stage + 1, parsed.end(), escapes_any_byte)) {
      own.keep = {};
      own.output_must_be_utf8 = false;
    }
    for (std::unique_ptr<Filter>& pass : make_passes(*stage, own)) {
      input_is_utf8 &= pass->traits().preserves_utf8;
      stages.push_back({stage->type->name, std::move(pass)});
    }
  }
  return Pipeline(std::move(stages), link_size);
}

}  // namespace escpipe
