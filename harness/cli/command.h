// A command of the command line, declared as data so that only parser.cpp needs the option library.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "reports/summary.h"

namespace ulpgate {

struct Option {
  enum class Count : std::uint8_t { at_most_one, one, any, at_least_one };

  std::string name;   // "--seed"; or "FILE", without dashes, for an operand.
  std::string value;  // What the help calls its value. Empty for a flag or an operand.
  std::string help;
  std::function<void(const std::string&)> take;  // Once for each use. May throw UsageError.
  Count count = Count::at_most_one;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::function<Status()> run;  // Owns what the options write to.

  void add(Option option) { options.push_back(std::move(option)); }
};

// Ready-made values of Option::take.
std::function<void(const std::string&)> into(std::string& target);
std::function<void(const std::string&)> into(std::vector<std::string>& target);
std::function<void(const std::string&)> into(bool& target);

// Decimal, or hex after 0x. Throws UsageError.
std::uint64_t parse_count(const std::string& text, std::uint64_t greatest);
// A finite decimal above zero. Throws UsageError.
double parse_positive(const std::string& text);

// These parse the arguments, run the command, print any error and return the exit status.
int run_program(std::span<const Command> commands, int argc, char** argv);
int run_program(const Command& only, int argc, char** argv);

}  // namespace ulpgate
