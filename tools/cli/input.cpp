#include "tools/cli/input.hpp"

#include <unistd.h>

#include <utility>

#include <escpipe/escpipe.hpp>

#include "engine/core/wording.hpp"
#include "engine/io/memory.hpp"
#include "engine/io/sources.hpp"

namespace escpipe::cli {

std::string input_name(const std::string& path, const Settings& settings) {
  if (settings.text) return "--text";
  return path == "-" ? "standard input" : printable(path);
}

std::optional<io::RegularFile> input_file(const std::string& path, const Settings& settings) {
  if (settings.text) return std::nullopt;
  return path == "-" ? io::RegularFile::behind(STDIN_FILENO) : io::RegularFile::at(path);
}

template <class Layer, class... Arguments>
Layer& Input::add(Arguments&&... arguments) {
  layers_.push_back(std::make_unique<Layer>(std::forward<Arguments>(arguments)...));
  return static_cast<Layer&>(source());
}

Input::Input(const std::string& path, const Settings& settings,
             std::atomic<std::uint64_t>& bytes_read) {
  if (settings.text) {
    add<io::MemorySource>(*settings.text);
  } else if (path == "-") {
    add<io::FileSource>(STDIN_FILENO);
  } else {
    const int descriptor = add<io::FileSource>(path).descriptor();
    // A small one gains nothing, and may be one of the kernel's, which must be read in order.
    const auto file = io::RegularFile::behind(descriptor);
    if (file && file->size > 1 << 20) file_.emplace(descriptor, bytes_read);
  }
  counter_ = &add<io::CountingSource>(source(), bytes_read);

  std::optional<std::string> charset = settings.encoding;
  if (!settings.raw && !settings.text) {
    compression_ = add<io::DecompressedSource>(source()).compression();
    if (auto marked = charset_by_bom(settings)) charset = std::move(marked);
  }
  if (charset) convert_from(*charset);
}

std::optional<io::SharedFile> Input::as_shared_file() {
  if (!file_ || converted_ || compression_ != io::Compression::none) return std::nullopt;
  counter_->take_back();
  return file_;
}

// A BOM outweighs a label: https://encoding.spec.whatwg.org/#decode
std::optional<std::string> Input::charset_by_bom(const Settings& settings) {
  auto& start = add<io::PeekingSource>(source());
  if (start.skip("\xFF\xFE")) return "utf-16le";
  if (start.skip("\xFE\xFF")) return "utf-16be";
  if (settings.encoding && start.starts_with("\xEF\xBB\xBF")) return "utf-8";
  return std::nullopt;
}

void Input::convert_from(const std::string& charset) {
  auto decoder = std::make_unique<Pipeline>(make_pipeline("transcode:from=" + charset));
  const auto describe = [&pipeline = *decoder](const Error& error) {
    return pipeline.describe(error);
  };
  add<io::FilteredSource>(source(), std::move(decoder), describe);
  converted_ = true;
}

}  // namespace escpipe::cli
