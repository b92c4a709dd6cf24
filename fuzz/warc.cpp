// WARC framing: the result does not depend on how the input is cut, and keeps every byte that it
// does not filter.

#include <cstdint>
#include <cstdlib>

#include "fuzz/warc_harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using escpipe::fuzz::filter_archive;
  using escpipe::records::OnError;
  const std::string_view archive(reinterpret_cast<const char*>(data), size);
  if (escpipe::archive::archive_kind(archive) == "ARC") return 0;
  escpipe::records::Options options{.on_error = size % 3 == 0 ? OnError::fail : OnError::keep};
  if (size % 4 == 0) options.fields = {"WARC-Target-URI", ".a"};

  const auto whole = filter_archive(archive, size + 1, options);
  const auto pieces = filter_archive(archive, 1 + size % 29, options);
  if (whole.output != pieces.output) std::abort();
  if (whole.outcome.has_value() != pieces.outcome.has_value()) std::abort();
  if (!whole.outcome) return 0;

  if (whole.count("total") != pieces.count("total")) std::abort();
  if (whole.count("changed") == 0 && whole.output != archive) std::abort();
  if (whole.count("bad") > 0) return 0;
  const auto again = filter_archive(whole.output, 4096, {.fields = {"X"}});
  if (!again.outcome || again.count("total") != whole.count("total")) std::abort();
  return 0;
}
