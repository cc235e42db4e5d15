// Works out which files on disk a compilation could read.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/device/device.h"

namespace ulpgate {

// NVRTC rejects a file that starts with it.
inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

struct IncludedFiles {
  // Of every file that the source could include, directly or not, whatever its conditionals say.
  std::string digest;
  bool complete = false;  // Not if a macro names an included file.
  // Those with a byte-order mark that mean the same when NVRTC is given them as text.
  std::vector<SourceFile> marked;
  std::string contents_digest;  // Of the source and those files, wherever they are.
};

IncludedFiles find_included_files(const Source& source, std::span<const std::string> directories);

}  // namespace ulpgate
