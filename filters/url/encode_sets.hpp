// https://url.spec.whatwg.org/#percent-encoded-bytes, each as the bytes that it leaves literal.
#pragma once

#include <array>
#include <string_view>

#include <escpipe/byte_set.hpp>

#include "engine/core/ascii.hpp"

namespace escpipe::url {

namespace literal_in {

inline constexpr ByteSet c0 = ByteSet::range(0x20, 0x7E);
inline constexpr ByteSet fragment = c0 - ByteSet(" \"<>`");
inline constexpr ByteSet query = c0 - ByteSet(" \"#<>");
inline constexpr ByteSet special_query = query - ByteSet("'");
inline constexpr ByteSet path = query - ByteSet("?^`{}");
inline constexpr ByteSet userinfo = path - ByteSet("/:;=@[\\]|");
inline constexpr ByteSet component = userinfo - ByteSet("$%&+,");
inline constexpr ByteSet form = component - ByteSet("!'()~");

/// RFC 3986's unreserved characters.
inline constexpr ByteSet rfc3986 = ascii::alphanumerics | ByteSet("-._~");
/// JavaScript's encodeURI.
inline constexpr ByteSet uri = component | ByteSet("#$&+,/:;=?@");
/// HttpUtility.UrlEncode.
inline constexpr ByteSet dotnet = ascii::alphanumerics | ByteSet("!()*-._");

}  // namespace literal_in

struct EncodeSet {
  std::string_view name;
  ByteSet literal;
  bool space_as_plus = false;
};

/// The first is the default.
inline constexpr std::array<EncodeSet, 10> encode_sets{{
    {"component", literal_in::component},
    {"form", literal_in::form, true},
    {"path", literal_in::path},
    {"query", literal_in::query},
    {"special-query", literal_in::special_query},
    {"fragment", literal_in::fragment},
    {"userinfo", literal_in::userinfo},
    {"c0", literal_in::c0},
    {"rfc3986", literal_in::rfc3986},
    {"uri", literal_in::uri},
}};

}  // namespace escpipe::url
