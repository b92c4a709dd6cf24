// rewrite_archive IN.warc.gz OUT.warc.gz: hides the digits in an archive's text, on two threads.
#include <algorithm>
#include <iostream>
#include <memory>

#include <escpipe/jobs.hpp>

struct HideDigits final : escpipe::Filter {
  escpipe::Step step(std::string_view in, std::span<char> out, bool last) noexcept override {
    const std::size_t size = std::min(in.size(), out.size());
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    std::ranges::replace_copy_if(in.substr(0, size), out.begin(), is_digit, '#');
    using enum escpipe::Status;
    return {size, size, size < in.size() ? need_output : last ? done : need_input};
  }
  void reset() noexcept override {}
};

int main(int count, char** paths) try {
  if (count != 3) throw escpipe::UsageError("usage: rewrite_archive IN.warc.gz OUT.warc.gz");
  escpipe::Catalogue catalogue = escpipe::builtin_catalogue();
  catalogue.add({.name = "hide-digits", .make = [](const auto&, const auto&) {
                   return escpipe::one_pass(std::make_unique<HideDigits>());
                 }});

  const escpipe::jobs::Report report = escpipe::jobs::run(
      {.pipeline = "hide-digits", .catalogue = &catalogue, .format = "warc", .threads = 2},
      {.inputs = {paths[1]}, .output = paths[2]});
  for (const auto& notice : report.notices) std::cerr << notice.message << '\n';
  return report.inputs_failed == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
