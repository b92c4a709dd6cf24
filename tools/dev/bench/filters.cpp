// Each filter on one thread, in memory, under each instruction set and beside memcpy:
//
//     escpipe_bench CORPUS_FOLDER [--benchmark_filter=REGEX]
//
// Rates are of input. Compare them only within one run.
#include <benchmark/benchmark.h>
#include <iconv.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <escpipe/escpipe.hpp>

#include "engine/simd/instruction_set.hpp"

namespace {

using namespace escpipe;

const std::map<std::string, std::vector<std::string>> pipelines_by_corpus{
    {"crawl",
     {"url-decode", "html-decode", "html-decode:markup", "html-decode:dotnet", "html-encode",
      "html-decode|url-decode", "js-decode", "css-decode"}},
    {"urls", {"url-decode", "url-encode", "url-normalize"}},
    {"ja", {"url-encode", "transcode", "transcode:to=shift_jis", "html-encode:non-ascii=hex"}},
    {"percent-ja",
     {"url-decode", "url-decode:readable", "url-decode:charset=utf-8", "url-normalize",
      "url-normalize:to=shift_jis"}},
    {"percent-sjis", {"url-decode:charset=shift_jis", "url-normalize:from=shift_jis"}},
    {"js-escapes", {"js-decode:bytes"}},
    {"css-escapes", {"css-decode"}},
    {"named", {"html-decode"}},
    {"hex", {"html-decode"}},
    {"decimal", {"html-decode"}},
    {"worst-percent", {"url-decode"}},
    {"worst-ampersand", {"html-decode"}},
    {"worst-names", {"html-decode"}},
    {"worst-prefix", {"html-decode"}},
};

using Work = std::function<void(std::string_view in, std::span<char> out)>;

void add(const std::string& name, std::string_view in, std::span<char> out, const Work& work) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps what it allocates.
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    for (auto _ : state) work(in, out);
    state.counters["rate"] = {static_cast<double>(in.size()),
                              benchmark::Counter::kIsIterationInvariantRate};
  })->Unit(benchmark::kMillisecond);
}

std::size_t filter_whole(Pipeline& pipeline, std::string_view in, std::span<char> out) {
  pipeline.reset();
  const Step step = pipeline.step(in, out, true);
  if (step.status != Status::done) throw std::runtime_error("a pipeline did not finish");
  return step.produced;
}

Work filtering(const std::string& text, simd::InstructionSet set) {
  const simd::Override scope(set);
  return [pipeline = std::make_shared<Pipeline>(make_pipeline(text))](
             std::string_view in, std::span<char> out) { filter_whole(*pipeline, in, out); };
}

/// What a user would do without `charset=shift_jis`.
void decode_then_iconv(std::string_view in, std::span<char> out) {
  static Pipeline decode = make_pipeline("url-decode");
  static iconv_t converter = iconv_open("UTF-8", "CP932");
  char* from = out.data();
  std::size_t unread = filter_whole(decode, in, out);
  char* to = from + unread;
  std::size_t room = out.size() - unread;
  iconv(converter, &from, &unread, &to, &room);
  if (unread != 0) throw std::runtime_error("iconv rejected the corpus");
}

std::string read_file(const std::filesystem::path& path) {
  std::string content(std::filesystem::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(content.data(), std::ssize(content));
  return content;
}

/// "js-escapes" and "css-escapes" have no file: they are "percent-ja" with backslashes.
std::string read_corpus(const std::filesystem::path& folder, const std::string& name) {
  if (!name.ends_with("-escapes")) return read_file(folder / name);
  std::string respelled;
  for (const char byte : read_file(folder / "percent-ja")) {
    if (byte == '%') {
      respelled += name == "js-escapes" ? "\\x" : "\\";
    } else {
      respelled += byte;
    }
  }
  return respelled;
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc != 2)
    throw std::invalid_argument("usage: escpipe_bench CORPUS_FOLDER [--benchmark_...]");

  std::map<std::string, std::string> corpora;
  std::size_t longest = 0;
  for (const auto& [name, pipelines] : pipelines_by_corpus) {
    longest = std::max(longest, (corpora[name] = read_corpus(argv[1], name)).size());
  }
  std::vector<char> out(6 * longest);

  for (const auto& [name, corpus] : corpora) {
    add(name + "/memcpy", corpus, out, [](std::string_view in, std::span<char> to) {
      std::memcpy(to.data(), in.data(), in.size());
      benchmark::ClobberMemory();
    });
    for (const std::string& pipeline : pipelines_by_corpus.at(name)) {
      const std::string prefix = std::string(name).append("/").append(pipeline).append("/");
      for (const simd::InstructionSet set : simd::available()) {
        add(prefix + std::string(simd::name_of(set)), corpus, out, filtering(pipeline, set));
      }
      // Time is linear if a tenth of the input goes at much the same rate.
      if (name.starts_with("worst-")) {
        add(prefix + "tenth", std::string_view(corpus).substr(0, corpus.size() / 10), out,
            filtering(pipeline, simd::in_use()));
      }
    }
  }
  add("percent-sjis/url-decode+iconv", corpora["percent-sjis"], out, decode_then_iconv);
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
