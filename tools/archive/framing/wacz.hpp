// WACZ is a ZIP file of archives and their indexes: https://specs.webrecorder.net/wacz/1.1.1/
#pragma once

#include <functional>
#include <string>

#include <escpipe/io.hpp>
#include <escpipe/records.hpp>

#include "engine/io/sources.hpp"

namespace escpipe::archive {

/// Is given a member's name, which is OUTER#INNER in a nested WACZ, and its `DecompressedSource`.
using WaczVisitor = std::function<void(const std::string& name, Source& archive)>;

/// Visits the members that are named as archives, in the order of the ZIP file's list. Throws
/// `IoError`, also if there are none. Errors of the input, `visit`'s too, name the member.
void for_each_archive_in_wacz(const io::RandomAccess& wacz, const WaczVisitor& visit);

/// `problem`, with the name of the member that it was met in.
records::Problem in_wacz_member(records::Problem problem, const std::string& name);
records::RecordError in_wacz_member(const records::RecordError& error, const std::string& name);

}  // namespace escpipe::archive
