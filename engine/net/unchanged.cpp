#include <escpipe/unchanged.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace escpipe {
namespace {

class Copy final : public Filter {
 public:
  Step step(std::string_view in, std::span<char> out, bool last) noexcept override {
    const std::size_t size = in.copy(out.data(), out.size());
    if (size < in.size()) return {size, size, Status::need_output};
    return {size, size, last ? Status::done : Status::need_input};
  }

  void reset() noexcept override {}
};

}  // namespace

Pipeline unchanged() {
  std::vector<Stage> stages;
  stages.push_back({"unchanged", std::make_unique<Copy>()});
  return Pipeline(std::move(stages));
}

}  // namespace escpipe
