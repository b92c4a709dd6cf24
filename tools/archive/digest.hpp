#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct evp_md_st;

namespace escpipe::warc {

/// A labelled digest, such as "sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ", from which to make others of
/// the same algorithm and spelling: base 16, 32 or 64, in the same letter case, padded or not.
class Digest {
 public:
  /// Views `labelled`. Nothing if the algorithm is unknown.
  static std::optional<Digest> parse(std::string_view labelled);

  /// Equal for equal digests, however they are spelled.
  std::string identity() const;

  /// The raw digest of `parts`, one after another.
  std::string compute(std::initializer_list<std::string_view> parts) const;

  /// `raw`, labelled and spelled like this digest.
  std::string spell(std::string_view raw) const;

 private:
  Digest() = default;
  void guess_alphabet();

  std::shared_ptr<evp_md_st> algorithm_;
  /// With its colon.
  std::string_view label_;
  /// Without padding.
  std::string_view digits_;
  bool padded_ = false;
  std::string_view alphabet_;
};

}  // namespace escpipe::warc
