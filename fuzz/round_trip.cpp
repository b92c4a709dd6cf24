// Decoding undoes encoding.
#include <array>

#include "fuzz/filter_input.hpp"

namespace {

/// `pipeline` gives what `same_as` does, or with none, the input itself.
struct Identity {
  std::string_view pipeline;
  std::string_view same_as;
};

constexpr auto identities = std::to_array<Identity>({
    {"url-encode|url-decode:strict"},
    {"url-encode:set=form,lower|url-decode:plus"},
    {"url-encode:set=rfc3986|url-encode|url-decode:repeat=2"},
    {"html-encode|html-decode:strict"},
    {"html-encode:set=text|html-decode:attribute"},
    {"html-encode:non-ascii=named|html-decode", "transcode"},
    {"html-encode:non-ascii=hex|html-decode", "transcode"},
    {"url-encode:dotnet|url-decode:dotnet", "transcode"},
    {"transcode|html-encode:dotnet|html-decode:dotnet", "transcode"},
    {"transcode:to=utf-16le|transcode:from=utf-16le,strict", "transcode"},
    {"url-encode|url-decode:charset=shift_jis", "transcode:from=shift_jis"},
    {"url-encode|url-decode:charset=euc-jp", "transcode:from=euc-jp"},
    {"url-decode:readable|url-decode", "url-decode"},
    {"url-decode:readable,repeat=2,plus|url-decode:plus", "url-decode:plus"},
    {"url-normalize|url-decode", "url-decode"},
    {"(url-normalize)*2", "url-normalize"},
});

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace escpipe;
  FuzzedDataProvider data(bytes, size);
  const Identity& identity = fuzz::pick(data, identities);
  const testing::Sizes in_sizes = fuzz::pick_sizes(data);
  const testing::Sizes out_sizes = fuzz::pick_sizes(data);
  const std::string text = data.ConsumeRemainingBytesAsString();

  Pipeline pipeline = make_pipeline(identity.pipeline);
  const std::string expected =
      identity.same_as.empty() ? text : make_pipeline(identity.same_as).apply(text);
  fuzz::require_equal(testing::stream(pipeline, text, in_sizes, out_sizes).output, expected,
                      identity.pipeline);
  return 0;
}
