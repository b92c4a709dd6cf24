// The race's runner for C and C++: escpipe, Boost.URL, libcurl and memcpy. See ../runner.py.

#include <curl/curl.h>
#include <escpipe/escpipe.h>

#include <algorithm>
#include <boost/url/encode.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <boost/version.hpp>
#include <chrono>
#include <cstring>
#include <fstream>
#include <functional>
#include <iostream>
#include <memory>
#include <optional>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "engine/simd/instruction_set.hpp"

namespace {

/// Filters one value, or rejects it. The result lasts until the next call.
using Result = std::optional<std::string_view>;
using Call = std::function<Result(std::string_view)>;

/// The output of the calls that let their caller own it. No escape is over six times its byte.
std::span<char> room;

/// Left untouched, so that a large input's room takes only the memory that is used.
void make_room_for(std::size_t input_size) {
  static std::unique_ptr<char[]> memory;
  const std::size_t size = 6 * input_size + 1024;
  if (size <= room.size()) return;
  memory = std::make_unique_for_overwrite<char[]>(size);
  room = {memory.get(), size};
}

Call escpipe_call(const std::string& text, std::size_t chunk_size) {
  const std::shared_ptr<escpipe_pipeline> pipeline(escpipe_new(text.c_str(), nullptr, 0),
                                                   escpipe_free);
  if (!pipeline) throw std::invalid_argument("not a pipeline: " + text);
  return [pipeline, chunk_size](std::string_view in) -> Result {
    escpipe_reset(pipeline.get());
    std::size_t size = 0;
    escpipe_status status = ESCPIPE_NEED_INPUT;
    while (status == ESCPIPE_NEED_INPUT) {
      const std::size_t offered = std::min(in.size(), chunk_size);
      std::size_t consumed = 0;
      std::size_t produced = 0;
      status = escpipe_step(pipeline.get(), in.data(), offered, &consumed, room.data() + size,
                            room.size() - size, &produced, offered == in.size());
      in.remove_prefix(consumed);
      size += produced;
    }
    if (status != ESCPIPE_DONE) return std::nullopt;
    return std::string_view(room.data(), size);
  };
}

Result copy(std::string_view in) {
  std::memcpy(room.data(), in.data(), in.size());
  return std::string_view(room.data(), in.size());
}

Result boost_encode(std::string_view in) {
  const std::size_t size =
      boost::urls::encode(room.data(), room.size(), in, boost::urls::unreserved_chars);
  return std::string_view(room.data(), size);
}

Result boost_decode(std::string_view in) {
  static std::string out;
  const auto checked = boost::urls::make_pct_string_view(in);
  if (!checked) return std::nullopt;
  return checked->decode({}, boost::urls::string_token::preserve_size(out));
}

std::unique_ptr<char, decltype(&curl_free)> curl_output(nullptr, curl_free);

Result curl_encode(std::string_view in) {
  if (in.empty()) return in;  // A length of 0 would mean strlen.
  curl_output.reset(curl_easy_escape(nullptr, in.data(), static_cast<int>(in.size())));
  if (!curl_output) return std::nullopt;
  return curl_output.get();
}

Result curl_decode(std::string_view in) {
  if (in.empty()) return in;
  int size = 0;
  curl_output.reset(curl_easy_unescape(nullptr, in.data(), static_cast<int>(in.size()), &size));
  if (!curl_output) return std::nullopt;
  return std::string_view(curl_output.get(), size);
}

struct Library {
  std::string version;
  std::function<Call(const std::string& pipeline)> call_for;
};

Library url_library(const std::string& version, const Call& decode, const Call& encode) {
  return {version,
          [=](const std::string& pipeline) { return pipeline == "url-decode" ? decode : encode; }};
}

Library choose_library(const std::vector<std::string>& arguments) {
  const std::string& name = arguments.at(0);
  const std::string boost_version =
      std::to_string(BOOST_VERSION / 100000) + "." + std::to_string(BOOST_VERSION / 100 % 1000);
  if (name == "memcpy") return {"", [](const std::string&) { return copy; }};
  if (name == "boost") return url_library(boost_version, boost_decode, boost_encode);
  if (name == "curl") return url_library(LIBCURL_VERSION, curl_decode, curl_encode);
  const std::size_t chunk_size = arguments.size() > 1 ? std::stoul(arguments[1]) : SIZE_MAX;
  return {std::string(escpipe::simd::name_of(escpipe::simd::in_use())),
          [=](const std::string& pipeline) { return escpipe_call(pipeline, chunk_size); }};
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::vector<std::string> read_values(const std::string& path, bool lines) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return lines ? split(text.str(), '\n') : std::vector{text.str()};
}

/// False if every value is rejected. Otherwise a rejected one is written as it was.
bool write_results(const std::string& path, const Call& call,
                   const std::vector<std::string>& values) {
  std::ofstream file(path, std::ios::binary);
  bool accepted = false;
  std::string_view separator;
  for (const std::string& value : values) {
    make_room_for(value.size());
    const Result result = call(value);
    accepted |= result.has_value();
    file << separator << result.value_or(value);
    separator = "\n";
  }
  return accepted;
}

double seconds_for(const Call& call, const std::vector<std::string>& values) {
  const auto start = std::chrono::steady_clock::now();
  for (const std::string& value : values) call(value);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void serve(const Library& library) {
  Call call;
  std::vector<std::string> values;
  // Reading std::cin flushes std::cout.
  std::cout << library.version << '\n';
  for (std::string request; std::getline(std::cin, request);) {
    if (request.empty()) {
      std::cout << seconds_for(call, values) << '\n';
      continue;
    }
    const std::vector<std::string> words = split(request, '\t');
    call = library.call_for(words.at(0));
    values = read_values(words.at(2), words.at(1) == "lines");
    std::cout << (write_results(words.at(3), call, values) ? "ready\n" : "rejected\n");
  }
}

}  // namespace

/// Arguments: `kernels`, `memcpy`, `boost`, `curl`, or `escpipe [CHUNK_SIZE]`.
int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.at(0) == "kernels") {
    for (const auto set : escpipe::simd::available()) std::cout << name_of(set) << '\n';
  } else {
    serve(choose_library(arguments));
  }
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
