#include "filters/page/page_filters.hpp"

#include "filters/page/rewrite/rewriter.hpp"

namespace escpipe::page {
namespace {

/// For plain text, in which nothing is a declaration.
class Copier final : public Consumer {
 public:
  void finish() override {}
  std::string_view take_output() override { return output_.take(); }
  void reset() override { output_.take(); }
  std::uint64_t escapes() const override { return 0; }

 private:
  void read_padded(std::string_view text) override { output_.put(text); }

  OutputBuffer output_{max_slice};
};

}  // namespace

std::unique_ptr<Filter> make_to_utf8(const Source& source) {
  if (source.served_as == ServedAs::plain_text) {
    return make_page_filter(source, Purpose::convert, std::make_unique<Copier>());
  }
  return make_page_filter(source, Purpose::convert, std::make_unique<PageRewriter>());
}

std::unique_ptr<Filter> make_markup_decoder(const Source& source,
                                            const html::ReferenceRules& rules) {
  return make_page_filter(source, Purpose::edit, std::make_unique<PageRewriter>(rules));
}

}  // namespace escpipe::page

namespace escpipe {

FilterType to_utf8_type() {
  return {
      .name = "to-utf8",
      .help = "read an HTML or XML page in its own charset, and write it as UTF-8",
      .options = {page::charset_option(),
                  page::fallback_option(),
                  {"strict", "", "invalid bytes are an error"}},
      .make =
          [](const Options& options, const Constraints& constraints) {
            return one_pass(page::make_to_utf8(page::source_of(options, constraints)));
          },
  };
}

}  // namespace escpipe
