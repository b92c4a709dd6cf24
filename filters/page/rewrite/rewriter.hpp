#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "filters/html/reference_machine.hpp"
#include "filters/page/consumer.hpp"
#include "filters/page/rewrite/declarations.hpp"
#include "filters/page/rewrite/readings.hpp"

namespace escpipe::page {

/// Copies a page, with `utf-8` for the labels in its declarations. Given rules, it also decodes the
/// references to non-ASCII characters wherever that leaves the DOM as it was.
class PageRewriter final : public Consumer {
 public:
  /// Of `rules`, only `semicolon`, `strict` and `keep_noncharacters` count.
  explicit PageRewriter(const std::optional<html::ReferenceRules>& rules = std::nullopt);

  void finish() override;
  std::string_view take_output() override { return output_.take(); }
  void reset() override;
  Error error() const override { return error_; }
  std::uint64_t escapes() const override { return escapes_; }

  const Declared& declared() const { return declarations_.declared(); }
  /// Whether the last byte was in what may be a declaration.
  bool in_declaration() const { return declarations_.active(); }

  /// Does what feeding a prefix of `text` would, and stops where every byte must be fed.
  using Kernel = Progress (*)(std::string_view text, char* out, Readings&, DeclarationReader&,
                              html::ReferenceRules&);

 private:
  struct HeldByte {
    std::uint8_t byte;
    ReferenceContext place;
  };

  static Kernel choose_kernel();

  void read_padded(std::string_view text) override;
  bool kernel_may_run() const;
  std::size_t run_kernel(std::string_view text);
  void feed(std::uint8_t byte, Emitter& out);
  void release(Emitter& out);
  void write(HeldByte held, std::uint64_t offset, Emitter& out);
  void keep(const Emitter& written);

  Kernel kernel_ = choose_kernel();
  bool decodes_;
  html::ReferenceMachine reference_;
  DeclarationReader declarations_;
  OutputBuffer output_;
  std::uint64_t offset_ = 0;
  std::uint64_t escapes_ = 0;
  Error error_;
  /// The last bytes, from the start of a label that is undecided.
  std::size_t held_size_ = 0;
  std::array<HeldByte, DeclarationReader::max_undecided> held_;
  Readings readings_;
};

}  // namespace escpipe::page
