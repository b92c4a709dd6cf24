// WARC framing: the result does not depend on how the input is cut, and is as good an archive.

#include <cstdint>
#include <cstdlib>

#include "fuzz/warc_harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using escpipe::fuzz::filter_archive;
  const std::string_view archive(reinterpret_cast<const char*>(data), size);
  std::vector<std::string> headers;
  if (size % 4 == 0) headers.emplace_back("WARC-Target-URI");

  const auto whole = filter_archive(archive, size + 1, headers);
  const auto pieces = filter_archive(archive, 1 + size % 29, headers);
  if (whole.output != pieces.output) std::abort();
  if (whole.report.has_value() != pieces.report.has_value()) std::abort();
  if (!whole.report) return 0;

  if (whole.report->counts.changed == 0 && whole.output != archive) std::abort();
  const auto again = filter_archive(whole.output);
  if (!again.report || again.report->counts.records != whole.report->counts.records) std::abort();
  return 0;
}
