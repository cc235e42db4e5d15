// The user's own function, from CUDA source or from PTX, which replaces each case's callable.
#pragma once

#include <optional>
#include <string>

#include "harness/run/runner.h"
#include "harness/toolchain/foreign_ptx.h"

namespace ulpgate {

class UserCode {
 public:
  explicit UserCode(const Implementation& implementation);  // Throws UsageError.

  bool is_ptx() const { return prototype_.has_value(); }
  // Of the contents of the file and of the headers beside it that it includes, not of their paths.
  std::string digest() const;

  // The same name, with nothing in the file.
  UserCode emptied() const {
    UserCode copy = *this;
    copy.file_.text.clear();
    return copy;
  }
  std::string name() const { return file_.name + ":" + symbol_; }

  // Adds what the kernels need to `source`, and returns the header for them to include.
  std::string add_to(Source& source) const;
  std::string callable(const Case& subject) const;
  // The message for a kernel that did not compile with this log.
  std::string misfit(const Case& subject, std::string_view log) const;

 private:
  SourceFile file_;
  std::string symbol_;
  std::optional<PtxPrototype> prototype_;
};

}  // namespace ulpgate
