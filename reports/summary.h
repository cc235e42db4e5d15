// What a record comes to: its exit status, and the sentences that every report shares.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "reports/record.h"

namespace ulpgate {

// What the record of a search has as its depth, and as the coverage of its cases.
inline constexpr std::string_view kSearch = "search";
inline constexpr std::string_view kSearched = "searched";

// The exit status. Where several apply, the largest is used.
enum class Status : std::uint8_t { conforms, fails, bad_usage, could_not_run };

Status status_of(Verdict verdict);
Status status_of(std::span<const CaseRecord> cases);
std::string_view headline(Status status);  // "PASS", "FAIL", "INCOMPARABLE" or "ERROR"

std::string count_verdicts(std::span<const CaseRecord> cases);  // "120 pass, 2 fail"
std::string describe_device(const Environment& environment);    // With its toolchain.
std::string describe_settings(const Environment& environment);  // Depth, seed and the like.

// The id, with the mode unless that is the default one.
std::string label(std::string_view id, std::string_view mode, unsigned width = 1);
std::string label(const CaseRecord& record);
std::string ulp_text(double ulp);
std::string count_text(std::uint64_t count, std::string_view noun);  // "1 step", "2 steps"

// "3 of 16384 results are wrong", or the reason for the verdict, or both.
std::string describe_outcome(const CaseRecord& record);
// Indented lines: the values as decimal, hex float and bits; the error; the bound and its source;
// and the replay command.
std::string describe_witness(const Environment& environment, const CaseRecord& record,
                             const Witness& witness);
// Those lines for the worst input. Empty if nothing was checked.
std::string describe_worst(const Environment& environment, const CaseRecord& record);

// The `ulpgate eval` command that runs one input again, quoted for a POSIX shell.
std::string replay_command(const Environment& environment, const CaseRecord& record,
                           const Witness& witness);
std::string shell_quote(std::string_view word);

}  // namespace ulpgate
