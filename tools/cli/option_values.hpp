// Reads the values of options. Each throws `UsageError`, to which the caller adds the option's
// name.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <escpipe/io.hpp>
#include <escpipe/record_policy.hpp>

namespace escpipe::cli {

unsigned parse_count(std::string_view text, unsigned most, unsigned least = 1);

/// Words that commas part, without the spaces around them.
std::vector<std::string> parse_list(std::string_view text);

/// "200,404", or "any", which gives none.
std::vector<unsigned> parse_statuses(std::string_view text);

/// "4096", "1.5M", "2GiB". K and KiB are 1024, KB is 1000, and so on, as in coreutils.
std::uint64_t parse_size(std::string_view text);

std::chrono::milliseconds parse_seconds(std::string_view text);

/// One ASCII character, or "\t" or "tab".
char parse_delimiter(std::string_view text);

std::vector<std::string> compression_names();

/// One of `compression_names`.
io::Compression parse_compression(std::string_view text);

/// "fail", "keep" or "skip".
records::OnError parse_error_policy(std::string_view text);

std::string parse_path(std::string_view text);

/// The name of the charset that the label stands for.
std::string parse_charset(std::string_view text);

}  // namespace escpipe::cli
