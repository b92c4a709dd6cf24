#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct evp_md_st;

namespace escpipe::archive {

/// A labelled digest, such as "sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ", from which to make others of
/// the same algorithm and spelling: base 16, 32 or 64, in the same letter case, padded or not.
class Digest {
 public:
  /// To be called before threads and buffers take memory: libcrypto crashes if it starts without.
  static void load_algorithms();

  /// Views `labelled`. Nothing if the algorithm is unknown.
  static std::optional<Digest> parse(std::string_view labelled);

  /// The same for all of an algorithm's names.
  std::string_view algorithm() const;

  /// Equal for equal digests, however they are spelled.
  std::string identity() const;

  /// The raw digest of `parts`, one after another.
  std::string compute(std::span<const std::string_view> parts) const;

  /// `raw`, labelled and spelled like this digest.
  std::string spell(std::string_view raw) const;

 private:
  Digest() = default;
  void guess_alphabet();

  const evp_md_st* algorithm_ = nullptr;
  /// All that comes before the digits.
  std::string_view label_;
  /// The digits, without the = signs that may pad them.
  std::string_view digits_;
  bool padded_ = false;
  std::string_view alphabet_;
};

/// The digests of some bytes. Each algorithm runs once, however many headers name it.
class DigestCache {
 public:
  /// The bytes are `parts`, one after another.
  explicit DigestCache(std::vector<std::string_view> parts) : parts_(std::move(parts)) {}

  const std::string& raw(const Digest& like);

 private:
  std::vector<std::string_view> parts_;
  std::map<std::string, std::string> by_algorithm_;
};

}  // namespace escpipe::archive
