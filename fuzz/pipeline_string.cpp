// Any string is either refused in one line, or gives a pipeline that runs.
#include "fuzz/filter_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace escpipe;
  const std::string_view text(reinterpret_cast<const char*>(bytes), size);
  try {
    Pipeline pipeline = make_pipeline(text);
    // Short, since a chain of encoders can multiply it many times over.
    const std::string_view sample = pipeline.size() > 6 ? "" : "a+%83e&lt;\xC3\xA9%";
    fuzz::require_equal(testing::stream(pipeline, sample, testing::always(1), testing::always(3)),
                        testing::whole(pipeline, sample), text);
  } catch (const UsageError& error) {
    fuzz::require_equal(printable(error.what()), std::string(error.what()), text);
  }
  return 0;
}
