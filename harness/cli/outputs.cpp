#include "harness/cli/outputs.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "harness/cache/files.h"
#include "reference/errors.h"
#include "reports/files.h"
#include "reports/json.h"

namespace ulpgate {

std::vector<std::string> Outputs::paths() const {
  std::vector<std::string> named{
      json, junit, markdown, csv, html, own_file, std::string(stdout_taken ? kStandardOutput : "")};
  std::erase(named, "");
  return named;
}

void Outputs::check(std::span<const std::string> inputs) const {
  const std::vector<std::string> named = paths();
  for (const std::string& path : named) {
    const auto is_same = [&](const std::string& other) { return same_file(path, other); };
    if (std::ranges::count_if(named, is_same) > 1) {
      throw UsageError(fmt::format("two reports cannot both go to '{}'", path));
    }
    if (std::ranges::any_of(inputs, is_same)) {
      throw UsageError(
          fmt::format("'{}' is an input of this command: write to another file", path));
    }
    check_writable(path);
  }
}

void Outputs::write(const Report& report, std::span<const NamedReport> columns) const {
  std::vector<std::string> errors;
  const auto put = [&](const std::string& path, const std::function<std::string()>& render) {
    try {
      if (!path.empty()) write_text(path, render());
    } catch (const UsageError& error) {
      errors.emplace_back(error.what());
    }
  };
  const NamedReport alone{"this run", report};
  put(json, [&] { return to_json(report); });
  put(junit, [&] { return to_junit(report); });
  put(markdown, [&] { return to_markdown(report); });
  put(csv, [&] { return to_csv(report); });
  put(html, [&] { return to_html(columns.empty() ? std::span(&alone, 1) : columns); });
  if (!errors.empty()) throw UsageError(fmt::format("{}", fmt::join(errors, "; ")));
}

std::FILE* Outputs::console() const {
  const auto takes_stdout = [](const std::string& path) {
    return path == kStandardOutput || path == "/dev/stdout";
  };
  return std::ranges::any_of(paths(), takes_stdout) ? stderr : stdout;
}

void Outputs::print(const std::string& text) const {
  std::fputs(text.c_str(), console());
  std::fflush(console());
}

TerminalStyle Outputs::style() const {
  return {.color = is_interactive(console()) && environment_variable("NO_COLOR").empty()};
}

Option json_option(Outputs& outputs) {
  return {"--json", "FILE", "Write JSON; - is standard output", into(outputs.json)};
}

void add_output_options(Command& command, Outputs& outputs) {
  command.add(json_option(outputs));
  command.add({"--junit", "FILE", "Write JUnit XML", into(outputs.junit)});
  command.add({"--markdown", "FILE", "Write a Markdown summary", into(outputs.markdown)});
  command.add({"--csv", "FILE", "Write a CSV table", into(outputs.csv)});
  command.add({"--html", "FILE", "Write a self-contained HTML page", into(outputs.html)});
}

Status conclude(const Outputs& outputs, const Report& report,
                std::span<const NamedReport> columns) {
  const TerminalStyle style = outputs.style();
  // The text comes first, so that a full disk cannot lose the verdict too.
  outputs.print((report.diff ? change_list(style, *report.diff) : "") +
                problem_list(style, report.run) + "\n" +
                last_line(style, report.status(), report.counts(), report.run.environment));
  outputs.write(report, columns);
  return report.status();
}

bool is_interactive(std::FILE* stream) {
  return isatty(fileno(stream)) != 0 && environment_variable("TERM") != "dumb";
}

}  // namespace ulpgate
