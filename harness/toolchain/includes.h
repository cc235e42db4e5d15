// Works out which files on disk a compilation could read, for its cache key.
#pragma once

#include <span>
#include <string>

#include "harness/cache/cache.h"
#include "harness/device/device.h"

namespace ulpgate {

// Adds every file that the source could include, directly or not, whatever its conditionals say.
// Returns false if a macro names an included file, since no key is complete then.
bool add_included_files(CacheKey& key, const Source& source,
                        std::span<const std::string> directories);

}  // namespace ulpgate
