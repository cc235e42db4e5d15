// The JSON that commands write, and the reader of records. docs/record.schema.json describes them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "reports/report.h"

namespace ulpgate {

std::string to_json(const Report& report);
std::string to_json(const Diff& diff);

// {"format": 1, key: [one object for each row]}
using JsonRow = std::vector<std::pair<
    const char*, std::variant<std::string, bool, std::uint64_t, std::vector<std::string>>>>;
std::string to_json(const char* key, const std::vector<JsonRow>& rows);

// What the HTML page shows: the records, with their sentences already worded.
std::string to_page_json(std::span<const NamedReport> reports);

// These throw UsageError, naming the origin and line. Keys that they do not know are ignored.
RunRecord parse_record(const std::string& text, const std::string& origin);
RunRecord read_record(const std::string& path);

}  // namespace ulpgate
