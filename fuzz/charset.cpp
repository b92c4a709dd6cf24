// For any two charsets, each kernel converts as the machine does, however the input is cut, and
// what is written in a charset is valid in it.
#include <string>

#include "filters/charset/charset.hpp"
#include "fuzz/filter_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace escpipe;
  FuzzedDataProvider data(bytes, size);
  const std::string from(fuzz::pick(data, charset::all_charsets()).name);
  const std::string to(fuzz::pick(data, charset::all_charsets()).name);
  const simd::InstructionSet set = fuzz::pick(data, simd::available());
  const testing::Sizes in_sizes = fuzz::pick_sizes(data);
  const testing::Sizes out_sizes = fuzz::pick_sizes(data);
  const std::string text = data.ConsumeRemainingBytesAsString();

  const auto converted = [&](const std::string& mode, const std::string& input) {
    Pipeline machine = testing::make_for(simd::InstructionSet::scalar, mode);
    Pipeline kernel = testing::make_for(set, mode);
    const testing::Outcome expected = testing::whole(machine, input);
    fuzz::require_equal(testing::whole(kernel, input), expected, mode);
    fuzz::require_equal(testing::stream(kernel, input, in_sizes, out_sizes), expected, mode);
    if (expected.error != ErrorKind::none) __builtin_trap();
    return expected.output;
  };
  const std::string written = converted("transcode:from=" + from + ",to=" + to, text);
  converted("transcode:strict,from=" + to, written);
  return 0;
}
