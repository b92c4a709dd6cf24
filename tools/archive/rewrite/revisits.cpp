#include "tools/archive/rewrite/revisits.hpp"

#include <functional>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include "filters/charset/charset.hpp"

namespace escpipe::archive {
namespace {

/// So that a crawl of one page over and over takes linear time.
constexpr std::size_t max_alike = 256;

std::size_t hash_of(std::optional<std::string_view> text) {
  return text && !text->empty() ? std::hash<std::string_view>()(*text) : 0;
}

Clues clues(std::optional<std::string_view> id, std::optional<std::string_view> uri,
            const ContentType& type) {
  const charset::Charset* const charset = charset::find_charset(type.label().value_or(""));
  return {hash_of(id), hash_of(uri), hash_of(ascii::to_lower(type.essence())),
          charset ? hash_of(charset->name) : 0};
}

bool agree(std::size_t wanted, std::size_t found) { return wanted == 0 || wanted == found; }

}  // namespace

Clues Clues::of(const Record& record, const Message& message) {
  return clues(record.uri("WARC-Record-ID"), record.uri(), message.type);
}

Clues Clues::of_original(const Record& revisit, const Message& message) {
  // Without HTTP headers, the type is only that of the revisit's own block.
  return clues(revisit.uri("WARC-Refers-To"), revisit.uri("WARC-Refers-To-Target-URI"),
               message.http ? message.type : ContentType());
}

void Replacements::add(const Digest& old_digest, Replacement replacement) {
  add(old_digest.identity(), std::move(replacement));
}

void Replacements::add(Replacements&& later) {
  by_digest_.merge(later.by_digest_);
  for (auto& [identity, alike] : later.by_digest_) {
    for (Replacement& each : alike) add(identity, std::move(each));
  }
}

void Replacements::add(const std::string& identity, Replacement replacement) {
  std::vector<Replacement>& alike = by_digest_[identity];
  if (alike.size() < max_alike) alike.push_back(std::move(replacement));
}

// A record is the original if the revisit names it. Otherwise it will do if it was served alike,
// since it then has the same result; or if the revisit names none, and says nothing against it.
const Replacement* Replacements::find(const Digest& old_digest, const Clues& wanted) const {
  const auto alike = by_digest_.find(old_digest.identity());
  if (alike == by_digest_.end()) return nullptr;

  const bool names_one = wanted.id != 0 || wanted.uri != 0;
  const Replacement* best = nullptr;
  std::tuple best_merits(false, false, false);
  for (const Replacement& each : alike->second) {
    const Clues& found = each.clues;
    const std::tuple merits(
        names_one && (wanted.id != 0 ? wanted.id == found.id : wanted.uri == found.uri),
        wanted.media_type == found.media_type && wanted.charset == found.charset,
        !names_one && agree(wanted.media_type, found.media_type) &&
            (agree(wanted.charset, found.charset) || found.charset == 0));
    if (merits <= best_merits) continue;
    best = &each;
    best_merits = merits;
  }
  return best;
}

}  // namespace escpipe::archive
