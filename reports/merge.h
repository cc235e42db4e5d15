// Joins the records of a run's shards into the record of the whole run.
#pragma once

#include <span>
#include <string>

#include "reports/record.h"

namespace ulpgate {

struct NamedRecord {
  std::string name;  // Its file.
  RunRecord record;
};

// In any order. Throws UsageError for missing, repeated or mismatched shards.
RunRecord merge_shards(std::span<const NamedRecord> shards);

}  // namespace ulpgate
