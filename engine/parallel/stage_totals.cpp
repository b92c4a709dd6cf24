#include "engine/parallel/stage_totals.hpp"

namespace escpipe::parallel {
namespace {

template <class Counted>
void add_stage(std::vector<StageTotals::Stage>& stages, std::size_t index, const Counted& counted) {
  if (index == stages.size()) stages.push_back({std::string(counted.name)});
  stages[index].bytes_in += counted.bytes_in;
  stages[index].bytes_out += counted.bytes_out;
  stages[index].escapes += counted.escapes;
  stages[index].left_encoded += counted.left_encoded;
}

}  // namespace

void StageTotals::add(const Pipeline& pipeline) {
  for (std::size_t i = 0; i < pipeline.size(); ++i) add_stage(stages_, i, pipeline.stats(i));
}

void StageTotals::add(const StageTotals& other) {
  for (std::size_t i = 0; i < other.stages_.size(); ++i) add_stage(stages_, i, other.stages_[i]);
}

}  // namespace escpipe::parallel
