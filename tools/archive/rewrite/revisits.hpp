// Revisit records name the payload of an earlier record by its digest, so they must follow it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "tools/archive/http/message.hpp"
#include "tools/archive/rewrite/digest.hpp"

namespace escpipe::archive {

/// What headers must say of a payload that is stored as plain UTF-8.
struct PayloadFacts {
  std::uint64_t size = 0;
  /// It has a byte order mark or a declaration of its own.
  bool declares_charset = false;
};

/// What tells apart records with the same payload bytes, which may be read in different charsets.
/// Each is a hash, or 0 if the record does not say.
struct Clues {
  /// Of a record itself.
  static Clues of(const Record& record, const Message& message);
  /// Of the record that a revisit says it refers to.
  static Clues of_original(const Record& revisit, const Message& message);

  std::size_t id = 0;
  std::size_t uri = 0;
  std::size_t media_type = 0;
  std::size_t charset = 0;
};

struct Replacement {
  Clues clues;
  std::string raw_digest;
  PayloadFacts facts;
};

/// What became of the payloads that were changed.
class Replacements {
 public:
  void add(const Digest& old_digest, Replacement replacement);
  void add(Replacements&& later);

  /// Null if the revisit's original is not among them.
  const Replacement* find(const Digest& old_digest, const Clues& wanted) const;

 private:
  void add(const std::string& identity, Replacement replacement);

  /// By `Digest::identity`.
  std::unordered_map<std::string, std::vector<Replacement>> by_digest_;
};

}  // namespace escpipe::archive
