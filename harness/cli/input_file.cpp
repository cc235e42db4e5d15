#include "harness/cli/input_file.h"

#include <fmt/core.h>
#include <strings.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "reference/errors.h"
#include "reference/number_text.h"
#include "reports/files.h"
#include "reports/summary.h"

namespace ulpgate {
namespace {

constexpr std::size_t kFileLimitMib = 128;
constexpr std::size_t kMostInputs = std::size_t{1} << 22;
constexpr std::size_t kLongestLine = 8192;
constexpr std::size_t kNone = std::string_view::npos;

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kPadding = " \t\"";
  text.remove_prefix(std::min(text.find_first_not_of(kPadding), text.size()));
  return text.substr(0, text.find_last_not_of(kPadding) + 1);
}

// Spreadsheets divide by semicolons where the decimal mark is a comma.
std::vector<std::string> split(std::string_view line) {
  const bool semicolons = line.find(';') != kNone;
  const bool blanks = !semicolons && line.find(',') == kNone;
  const std::string_view separators = semicolons ? ";" : blanks ? " \t" : ",";
  std::vector<std::string> fields;
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = std::min(line.find_first_of(separators, start), line.size());
    std::string field(trimmed(line.substr(start, end - start)));
    if (!separators.starts_with(',')) std::ranges::replace(field, ',', '.');
    if (!blanks || !field.empty()) fields.push_back(std::move(field));
    start = end + 1;
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

// Whether a comma stands between quotes, as in "1,5" or "1,000": it must not divide two values.
bool has_quoted_comma(std::string_view line) {
  bool quoted = false;
  return line.find(';') == kNone && std::ranges::any_of(line, [&](char c) {
           if (c == '"') quoted = !quoted;
           return quoted && c == ',';
         });
}

// CORE-MATH's files write a signalling NaN as snan.
Bits parse_field(const Format& format, const std::string& field) {
  const std::size_t sign = field.starts_with('-') || field.starts_with('+') ? 1 : 0;
  if (format.has_infinity() && strcasecmp(field.c_str() + sign, "snan") == 0) {
    return format.infinity() | 1 | (field.starts_with('-') ? format.sign_bit() : 0);
  }
  return parse_value(format, field);
}

// A title or a column's name.
bool is_heading(const std::string& field) {
  if (field.empty()) return true;
  // Other scripts' letters are words too; the signs for minus, plus-or-minus and infinity are not.
  const auto first = static_cast<unsigned char>(field[0]);
  if (std::isalpha(first) == 0 && (first < 0xc3 || first == 0xe2)) return false;
  const std::string word = field.substr(0, field.find('('));
  return std::ranges::none_of(
      std::array{"inf", "infinity", "nan", "snan", "na", "n/a", "null", "none"},
      [&](const char* value) { return strcasecmp(word.c_str(), value) == 0; });
}

// A spreadsheet's #N/A, #NUM! or #WERT! is a lost input, not a comment. So is a cell of hashes.
std::string_view without_comment(std::string_view line) {
  const std::size_t hash = std::min(line.find('#'), line.size());
  const std::string_view cell = line.substr(hash, line.find_first_of(",;\t\" ", hash) - hash);
  const bool is_code = cell.find_first_of("abcdefghijklmnopqrstuvwxyz") == kNone && cell.size() > 2;
  const bool all_hashes =
      cell.find_first_not_of('#') == kNone && line.find_first_of(",;", hash) == hash + cell.size();
  if (is_code && (cell.ends_with('!') || cell.ends_with('?') || cell == "#N/A" || cell == "#NV" ||
                  all_hashes)) {
    throw UsageError(fmt::format("'{}' is not a number", cell));
  }
  return line.substr(0, hash);
}

// Takes the first line off `text`. It may end in LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  return line;
}

}  // namespace

Values parse_input(std::span<const std::string> fields, const Formats& formats) {
  if (fields.size() != formats.size()) {
    throw UsageError(
        fmt::format("expected {}, found {}", count_text(formats.size(), "value"), fields.size()));
  }
  Values values{};
  for (std::size_t i = 0; i < formats.size(); ++i) values[i] = parse_field(*formats[i], fields[i]);
  return values;
}

std::vector<Values> parse_inputs(std::string_view text, const std::string& origin,
                                 const Formats& formats) {
  std::vector<Values> inputs;
  std::size_t number = 0;
  try {
    while (!text.empty()) {
      ++number;
      const std::string_view line = without_comment(take_line(text));

      if (line.size() > kLongestLine) {
        throw UsageError(fmt::format("the line is longer than {} bytes", kLongestLine));
      }
      const std::vector<std::string> fields = split(line);
      if (fields.empty()) continue;
      if (inputs.empty() && std::ranges::all_of(fields, is_heading)) continue;
      if (has_quoted_comma(line)) {
        throw UsageError("a quoted value holds a comma: write numbers such as 1234.5");
      }
      if (inputs.size() == kMostInputs) {
        throw UsageError(fmt::format("there are more than {} inputs", kMostInputs));
      }
      inputs.push_back(parse_input(fields, formats));
    }
    if (inputs.empty()) throw UsageError("the file holds no inputs");
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("{}:{}: {}", origin, std::max<std::size_t>(number, 1), error.what()));
  }
  return inputs;
}

std::string digest_of(std::span<const Values> inputs) {
  return fmt::format("{:016x}", XXH3_64bits(inputs.data(), inputs.size_bytes()));
}

InputFile::InputFile(const std::string& path, std::span<const Case* const> cases) {
  const std::string text = read_text(path, kFileLimitMib);
  for (const Case* chosen : cases) {
    const Formats formats = chosen->signature.argument_formats();
    if (lists_.contains(formats)) continue;
    try {
      lists_[formats] = parse_inputs(text, path, formats);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{} (reading it for {})", error.what(), chosen->id));
    }
  }
  digest_ = digest_of(values(*cases.front()));
}

const std::vector<Values>& InputFile::values(const Case& chosen) const {
  return lists_.at(chosen.signature.argument_formats());
}

}  // namespace ulpgate
