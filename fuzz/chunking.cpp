// Any chunking, with any room and any link size, equals one shot.
#include "fuzz/filter_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace escpipe;
  FuzzedDataProvider data(bytes, size);
  const std::string pipeline = fuzz::pick_pipeline(data);
  const Constraints& constraints = fuzz::pick(data, testing::settings);
  const std::size_t link_size = fuzz::pick_sizes(data)() + 1;
  const testing::Sizes in_sizes = fuzz::pick_sizes(data);
  const testing::Sizes out_sizes = fuzz::pick_sizes(data);
  const std::string text = data.ConsumeRemainingBytesAsString();

  Pipeline one_shot = make_pipeline(pipeline, constraints);
  Pipeline chunked = make_pipeline(pipeline, constraints, link_size);
  fuzz::require_equal(testing::stream(chunked, text, in_sizes, out_sizes),
                      testing::whole(one_shot, text), pipeline);
  return 0;
}
