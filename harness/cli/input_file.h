// Users' lists of inputs: one input a line, as in a .wc file or a CSV saved from a spreadsheet.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "suites/case.h"

namespace ulpgate {

using Formats = std::vector<const Format*>;

// These throw UsageError; the second names the origin and line.
Values parse_input(std::span<const std::string> fields, const Formats& formats);
std::vector<Values> parse_inputs(std::string_view text, const std::string& origin,
                                 const Formats& formats);

std::string digest_of(std::span<const Values> inputs);

// A file, read as the arguments of each of some cases.
class InputFile {
 public:
  InputFile(const std::string& path, std::span<const Case* const> cases);

  const std::vector<Values>& values(const Case& chosen) const;
  // Of the first case's values, so that saving the file another way does not change it.
  const std::string& digest() const { return digest_; }

 private:
  std::map<Formats, std::vector<Values>> lists_;
  std::string digest_;
};

}  // namespace ulpgate
