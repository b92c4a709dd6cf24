// ARC framing: the pages do not depend on how the input is cut.

#include <cstdint>
#include <cstdlib>

#include "fuzz/warc_harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using escpipe::fuzz::extract_archive;
  const std::string archive =
      "filedesc://" + std::string(reinterpret_cast<const char*>(data), size);
  const auto whole = extract_archive(archive, archive.size() + 1);
  const auto pieces = extract_archive(archive, 1 + size % 29);
  if (whole.output != pieces.output) std::abort();
  if (whole.outcome.has_value() != pieces.outcome.has_value()) std::abort();
  if (whole.outcome && whole.count("total") != pieces.count("total")) std::abort();
  return 0;
}
