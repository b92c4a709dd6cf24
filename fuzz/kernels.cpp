// Each kernel that the processor has equals the scalar machine.
#include "fuzz/filter_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace escpipe;
  FuzzedDataProvider data(bytes, size);
  const std::string_view mode = fuzz::pick(data, testing::modes());
  const Constraints& constraints = fuzz::pick(data, testing::settings);
  const simd::InstructionSet set = fuzz::pick(data, simd::available());
  const testing::Sizes out_sizes = fuzz::pick_sizes(data);
  // Repeating the text reaches the loops for dense input and long blocks.
  const int copies = data.ConsumeIntegralInRange(1, 12);
  const std::string part = data.ConsumeRemainingBytesAsString();
  std::string text = part;
  for (int copy = 1; copy < copies && text.size() < 5000; ++copy) text += part;

  Pipeline machine = testing::make_for(simd::InstructionSet::scalar, mode, constraints);
  Pipeline kernel = testing::make_for(set, mode, constraints);
  const testing::Outcome expected = testing::whole(machine, text);
  fuzz::require_equal(testing::whole(kernel, text), expected, mode);
  fuzz::require_equal(testing::stream(kernel, text, testing::always(text.size()), out_sizes),
                      expected, mode);
  return 0;
}
