// Where a command's reports go: the files that the user named, and the terminal.
#pragma once

#include <cstdio>
#include <span>
#include <string>

#include "harness/cli/command.h"
#include "reports/report.h"
#include "reports/terminal.h"

namespace ulpgate {

// Paths; those left empty are not written.
struct Outputs {
  std::string json;
  std::string junit;
  std::string markdown;
  std::string csv;
  std::string html;
  std::string own_file;       // Checked with the others, but written by its command.
  bool stdout_taken = false;  // By a report of the command's own.

  // Call it before any long work. Throws UsageError for a path that cannot be written, that is
  // named twice, or that is one of the command's inputs.
  void check(std::span<const std::string> inputs = {}) const;
  // One file that fails does not cost the others. The page shows all `columns`, if there are any.
  void write(const Report& report, std::span<const NamedReport> columns = {}) const;

  // Text for people goes to standard output, unless a report does; then it goes to standard error.
  void print(const std::string& text) const;
  TerminalStyle style() const;
  std::FILE* console() const;

 private:
  std::vector<std::string> paths() const;
};

Option json_option(Outputs& outputs);
void add_output_options(Command& command, Outputs& outputs);

// Prints the changes, the problems and the last line, writes the files and returns the status.
Status conclude(const Outputs& outputs, const Report& report,
                std::span<const NamedReport> columns = {});

// Whether the stream is a terminal that can show colour and redraw a line.
bool is_interactive(std::FILE* stream);

}  // namespace ulpgate
