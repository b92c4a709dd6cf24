// Adds a filter of one's own to the catalogue, and chains it with the built-in ones.
#include <algorithm>
#include <iostream>
#include <memory>

#include <escpipe/escpipe.hpp>

namespace {

class UpperCase final : public escpipe::Filter {
 public:
  escpipe::Step step(std::string_view in, std::span<char> out, bool last) noexcept override {
    const std::size_t size = std::min(in.size(), out.size());
    std::ranges::transform(in.substr(0, size), out.begin(), [](char c) {
      return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    });
    using enum escpipe::Status;
    return {size, size, size < in.size() ? need_output : last ? done : need_input};
  }

  void reset() noexcept override {}
};

escpipe::FilterType::Passes make_upper(const escpipe::Options&, const escpipe::Constraints&) {
  escpipe::FilterType::Passes passes;
  passes.push_back(std::make_unique<UpperCase>());
  return passes;
}

}  // namespace

int main() try {
  escpipe::Catalogue catalogue = escpipe::builtin_catalogue();
  catalogue.add({.name = "upper", .help = "ASCII letters in upper case", .make = make_upper});

  escpipe::Pipeline pipeline = catalogue.build("url-decode:plus | upper | html-encode");
  std::cout << pipeline.apply("fish+%26+chips") << '\n';  // FISH &amp; CHIPS
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
