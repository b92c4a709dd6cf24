// Adds a filter of one's own to the catalogue, and chains it with the built-in ones.
#include <iostream>
#include <memory>

#include <escpipe/codec.hpp>
#include <escpipe/escpipe.hpp>

namespace {

struct UpperCase {
  static constexpr std::size_t max_burst = 1;

  void feed(std::uint8_t byte, std::uint64_t /*offset*/, escpipe::Emitter& out) {
    out.put(byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte);
  }
  void finish(std::uint64_t /*offset*/, escpipe::Emitter& /*out*/) {}
  void reset() {}

  escpipe::Traits traits() const {
    return {.triggers = escpipe::ByteSet::range('a', 'z'),
            .resets_at_line_feed = true,
            .preserves_utf8 = true};
  }
};

escpipe::FilterType::Passes make_upper(const escpipe::Options&, const escpipe::Constraints&) {
  return escpipe::one_pass(std::make_unique<escpipe::Codec<UpperCase>>());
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
