#pragma once

#include <string_view>

#include <escpipe/codec.hpp>

#include "filters/html/reference_rules.hpp"
#include "filters/html/wide_numbers.hpp"

namespace escpipe::html {

/// Decodes the references in text, a vector at a time.
class DecodeKernel {
 public:
  explicit DecodeKernel(const ReferenceRules& rules);

  explicit operator bool() const { return run_ != nullptr; }
  Progress run(std::string_view in, char* out) {
    return run_(rules_, wide_numbers_, dense_, in, out);
  }

 private:
  using Run = Progress (*)(const ReferenceRules&, WideNumbers, bool& dense, std::string_view,
                           char*);

  ReferenceRules rules_;
  WideNumbers wide_numbers_ = choose_wide_numbers();
  Run run_;
  /// Whether the last block had many references. It picks the faster loop, and changes no output.
  bool dense_ = false;
};

}  // namespace escpipe::html
