#include "tools/archive/rewrite/digest.hpp"

#include <openssl/err.h>
#include <openssl/evp.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <numeric>

#include "engine/core/ascii.hpp"

namespace escpipe::archive {
namespace {

/// The alphabets of RFC 4648. Where the digits fit several, the first is taken.
constexpr std::array<std::string_view, 6> alphabets{
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
    "abcdefghijklmnopqrstuvwxyz234567",
    "0123456789abcdef",
    "0123456789ABCDEF",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_",
};

constexpr std::array algorithm_names{
    "md5",        "sha1",        "sha-1",      "sha224",      "sha-224",   "sha2-224",   "sha256",
    "sha-256",    "sha2-256",    "sha384",     "sha-384",     "sha2-384",  "sha512",     "sha-512",
    "sha2-512",   "sha512-224",  "sha512-256", "sha3-224",    "sha3-256",  "sha3-384",   "sha3-512",
    "blake2b512", "blake2b-512", "blake2s256", "blake2s-256", "ripemd160", "ripemd-160", "sm3"};

int bits_per_digit(std::string_view alphabet) { return std::countr_zero(alphabet.size()); }

/// Cuts the bits of `values`, `from` in each, into values of `to`. Zeros fill the last.
std::string regroup(std::string_view values, int from, int to) {
  std::string result;
  unsigned bits = 0;
  int count = 0;
  const auto put = [&](unsigned value) { result += static_cast<char>(value & ((1U << to) - 1)); };
  for (const char value : values) {
    bits = bits << from | static_cast<std::uint8_t>(value);
    for (count += from; count >= to; count -= to) put(bits >> (count - to));
  }
  if (count > 0) put(bits << (to - count));
  return result;
}

using Algorithm = std::shared_ptr<EVP_MD>;

/// Those that this libcrypto has. Any other failure to fetch one is a lack of memory.
std::map<std::string, Algorithm> fetch_algorithms() {
  std::map<std::string, Algorithm> by_name;
  for (const char* const name : algorithm_names) {
    const Algorithm algorithm(EVP_MD_fetch(nullptr, name, nullptr), EVP_MD_free);
    if (algorithm) by_name.emplace(name, algorithm);
    const unsigned long error = ERR_peek_last_error();
    ERR_clear_error();
    if (!algorithm && ERR_GET_REASON(error) != ERR_R_UNSUPPORTED) throw std::bad_alloc();
  }
  return by_name;
}

const std::map<std::string, Algorithm>& algorithms() {
  static const std::map<std::string, Algorithm> by_name = fetch_algorithms();
  return by_name;
}

}  // namespace

void Digest::load_algorithms() { algorithms(); }

std::optional<Digest> Digest::parse(std::string_view labelled) {
  const std::size_t colon = labelled.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  // Some crawlers write "urn:sha1:".
  std::string_view name = labelled.substr(0, colon);
  name.remove_prefix(name.rfind(':') + 1);

  const auto known = algorithms().find(ascii::to_lower(name));
  if (known == algorithms().end()) return std::nullopt;
  Digest digest;
  digest.algorithm_ = known->second.get();
  const std::string_view value = ascii::trim(labelled.substr(colon + 1));
  digest.label_ = labelled.substr(0, labelled.size() - value.size());
  digest.digits_ = value.substr(0, value.find('='));
  digest.padded_ = digest.digits_.size() < value.size();
  digest.guess_alphabet();
  return digest;
}

void Digest::guess_alphabet() {
  const int bits = 8 * EVP_MD_get_size(algorithm_);
  for (const std::string_view alphabet : alphabets) {
    const int width = bits_per_digit(alphabet);
    if (std::ssize(digits_) == (bits + width - 1) / width &&
        digits_.find_first_not_of(alphabet) == std::string_view::npos) {
      alphabet_ = alphabet;
      return;
    }
  }
}

std::string_view Digest::algorithm() const { return EVP_MD_get0_name(algorithm_); }

std::string Digest::identity() const {
  std::string values(digits_);
  if (!alphabet_.empty()) {
    for (char& digit : values) digit = static_cast<char>(alphabet_.find(digit));
    values = regroup(values, bits_per_digit(alphabet_), 8);
    values.resize(static_cast<std::size_t>(EVP_MD_get_size(algorithm_)));
  }
  return std::string(algorithm()) + ':' + values;
}

std::string Digest::compute(std::span<const std::string_view> parts) const {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  bool good = context && EVP_DigestInit_ex(context.get(), algorithm_, nullptr) == 1;
  for (const std::string_view part : parts) {
    good = good && EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1;
  }
  std::array<unsigned char, EVP_MAX_MD_SIZE> raw{};
  unsigned size = 0;
  if (!good || EVP_DigestFinal_ex(context.get(), raw.data(), &size) != 1) {
    throw std::bad_alloc();
  }
  return {raw.begin(), raw.begin() + size};
}

std::string Digest::spell(std::string_view raw) const {
  // The old value may be in no alphabet at all. The standard's examples are in base 32.
  const std::string_view alphabet = alphabet_.empty() ? alphabets.front() : alphabet_;
  const int width = bits_per_digit(alphabet);
  std::string digits = regroup(raw, 8, width);
  for (char& digit : digits) digit = alphabet[static_cast<std::uint8_t>(digit)];
  const auto group = static_cast<std::size_t>(std::lcm(8, width) / width);
  while (padded_ && digits.size() % group != 0) digits += '=';
  return std::string(label_) + digits;
}

const std::string& DigestCache::raw(const Digest& like) {
  std::string& raw = by_algorithm_[std::string(like.algorithm())];
  if (raw.empty()) raw = like.compute(parts_);
  return raw;
}

}  // namespace escpipe::archive
