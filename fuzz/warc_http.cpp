// HTTP framing, codings and charsets: any response is either copied, or rewritten so that it can be
// read again.

#include <cstdint>
#include <cstdlib>

#include "fuzz/warc_harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using escpipe::fuzz::filter_archive;
  const std::string block =
      "HTTP/1.1 200 OK\r\n" + std::string(reinterpret_cast<const char*>(data), size);
  const auto record = [&](const std::string& type) {
    return "WARC/1.1\r\nWARC-Type: " + type + "\r\nWARC-Payload-Digest: sha1:A\r\n" +
           "Content-Length: " + std::to_string(block.size()) + "\r\n\r\n" + block + "\r\n\r\n";
  };
  const std::string archive = record("response") + record("revisit");

  escpipe::fuzz::extract_archive(archive);
  const auto first = filter_archive(archive);
  if (!first.outcome) std::abort();
  if (first.count("changed") == 0) {
    if (first.output != archive) std::abort();
    return 0;
  }
  if (first.output.size() > escpipe::fuzz::max_record) return 0;
  const auto again = filter_archive(first.output);
  if (!again.outcome || again.count("total") != 2) std::abort();
  // Decoded references, or converted UTF-16, may be control characters.
  if (again.count("unreadable") > again.count("not_text")) std::abort();
  return 0;
}
