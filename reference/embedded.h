// Device code and data that the build embeds in each folder's library, by file name.
#pragma once

#include <map>
#include <string_view>

namespace ulpgate {

using EmbeddedFiles = std::map<std::string_view, std::string_view>;

const EmbeddedFiles& reference_files();
const EmbeddedFiles& suites_files();
const EmbeddedFiles& reports_files();
const EmbeddedFiles& harness_files();

}  // namespace ulpgate
