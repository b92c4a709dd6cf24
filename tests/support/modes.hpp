#pragma once

#include <array>
#include <string_view>

#include <escpipe/catalogue.hpp>

namespace escpipe::testing {

/// Every mode of every filter, for the properties that all must have.
inline constexpr auto modes = std::to_array<std::string_view>({
    "url-decode",
    "url-decode:plus",
    "url-decode:strict",
    "url-decode:unicode",
    "url-decode:unicode,strict,keep=%0A",
    "url-decode:keep=/%0A.A",
    "url-decode:keep-invalid",
    "url-decode:keep-invalid,unicode,plus",
    "url-decode:readable",
    "url-decode:readable,charset=shift_jis",
    "url-decode:repeat=3,plus",
    "url-decode:repeat=2,charset=euc-jp",
    "url-decode:charset=utf-8",
    "url-decode:charset=utf-8,strict",
    "url-decode:charset=shift_jis",
    "url-decode:charset=shift_jis,keep=A\\",
    "url-decode:charset=shift_jis,strict",
    "url-decode:charset=euc-jp,keep-invalid",
    "url-decode:charset=gb18030",
    "url-decode:charset=big5",
    "url-decode:charset=euc-kr",
    "url-decode:charset=windows-1255",
    "url-decode:charset=iso-2022-jp",
    "url-decode:charset=utf-16be",
    "url-decode:charset=auto",
    "url-decode:charset=auto,strict",
    "url-decode:dotnet",
    "url-decode:dotnet,charset=shift_jis",
    "url-decode:dotnet,charset=euc-jp",
    "url-encode",
    "url-encode:set=form,lower",
    "url-encode:set=c0",
    "url-encode:set=uri,safe=%0A%25",
    "url-encode:charset=shift_jis,set=query",
    "url-encode:charset=utf-8",
    "url-encode:charset=gb18030",
    "url-encode:charset=iso-2022-jp",
    "url-encode:dotnet",
    "url-encode:dotnet,charset=euc-jp",
    "url-encode:dotnet,charset=utf-16",
    "html-decode",
    "html-decode:attribute",
    "html-decode:semicolon",
    "html-decode:strict",
    "html-decode:strict,attribute",
    "html-decode:keep=<%0Aj",
    "html-decode:repeat=2",
    "html-decode:markup",
    "html-decode:markup,strict",
    "html-decode:dotnet",
    "html-decode:dotnet,keep=&",
    "html-encode",
    "html-encode:set=text",
    "html-encode:set=attribute,non-ascii=decimal",
    "html-encode:non-ascii=hex",
    "html-encode:non-ascii=named",
    "html-encode:dotnet",
    "html-encode:dotnet,set=attribute",
    "transcode",
    "transcode:strict",
    "transcode:from=shift_jis",
    "transcode:from=euc-jp,to=shift_jis",
    "transcode:to=euc-jp,strict",
    "transcode:from=big5,to=gbk",
    "transcode:from=utf-16le",
    "transcode:to=utf-16be",
    "transcode:from=windows-1252,to=koi8-r",
    "transcode:from=x-user-defined,to=iso-2022-jp",
});

/// A plain stream, a line of a log, and a JSON string.
inline constexpr std::array<Constraints, 3> settings{{
    {},
    {.keep = ByteSet::range(0, ' ') | ByteSet("\"\\[]"), .whole_values = true},
    {.input_is_utf8 = true, .output_must_be_utf8 = true, .whole_values = true},
}};

}  // namespace escpipe::testing
