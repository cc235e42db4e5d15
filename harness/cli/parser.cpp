// Hands the declared commands to CLI11, and turns what they throw into an exit status.
#include <fmt/format.h>
#include <strings.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>

#include "harness/cli/command.h"
#include "reference/errors.h"

namespace ulpgate {
namespace {

// CLI11 would read -inf, -nan and -.5 as options, so they reach it behind this character.
constexpr char kShield = '\x1f';

std::string shielded(const char* argument) {
  for (const std::string_view start : {"-inf", "-nan", "-."}) {
    if (strncasecmp(argument, start.data(), start.size()) == 0)
      return kShield + std::string(argument);
  }
  return argument;
}

void take(const Option& option, const std::string& value) {
  try {
    // An unset shell variable must not quietly switch a check off.
    if (value.empty()) throw UsageError("the value is empty");
    option.take(value.front() == kShield ? value.substr(1) : value);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", option.name, error.what()));
  }
}

void declare(CLI::App& app, const Option& option) {
  using Count = Option::Count;
  const bool operand = !option.name.starts_with('-');
  if (!operand && option.value.empty()) {
    app.add_flag_callback(
        option.name, [&option] { option.take({}); }, option.help);
    return;
  }
  const auto take_all = [&option](const CLI::results_t& values) {
    for (const std::string& value : values) take(option, value);
    return true;
  };
  CLI::Option* added = app.add_option(option.name, take_all, option.help)->type_name(option.value);
  added->required(option.count == Count::one || option.count == Count::at_least_one);
  if (option.count == Count::any || option.count == Count::at_least_one) {
    added->take_all();
    if (operand) added->expected(1, -1)->allow_extra_args();
  }
}

void declare(CLI::App& app, const Command& command, Status& status) {
  for (const Option& option : command.options) declare(app, option);
  app.final_callback([&] { status = command.run(); });
}

int complain(Status status, std::string_view message) {
  std::fflush(stdout);
  std::fputs(fmt::format("ulpgate: {}\n", message).c_str(), stderr);
  return static_cast<int>(status);
}

int parse_and_run(CLI::App& app, int argc, char** argv, const Status& status) {
  app.set_version_flag("--version", "ulpgate " ULPGATE_VERSION);
  app.get_formatter()->column_width(30);
  std::vector<std::string> reversed;
  for (int i = argc - 1; i > 0; --i) reversed.push_back(shielded(argv[i]));
  try {
    app.parse(reversed);
    return static_cast<int>(status);
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    std::string message = error.what();
    std::erase(message, kShield);
    return complain(Status::bad_usage, message + "\nRun with --help to see the usage.");
  } catch (const UsageError& error) {
    return complain(Status::bad_usage, error.what());
  } catch (const std::exception& error) {
    return complain(Status::could_not_run, error.what());
  }
}

}  // namespace

int run_program(std::span<const Command> commands, int argc, char** argv) {
  CLI::App app("Checks GPU math functions against correctly rounded references.", "ulpgate");
  app.require_subcommand(1);
  app.footer(
      "Exit status: 0 conforms; 1 a failure, an unexpected pass or a regression;\n"
      "2 bad usage, a bad file or records that cannot be compared; 3 could not run.");
  Status status = Status::conforms;
  std::vector<std::string_view> names;
  for (const Command& command : commands) {
    declare(*app.add_subcommand(command.name, command.summary), command, status);
    names.emplace_back(command.name);
  }
  if (argc < 2 || (argv[1][0] != '-' && std::ranges::count(names, argv[1]) == 0)) {
    return complain(
        Status::bad_usage,
        fmt::format("{}: choose from {}\nRun with --help to see the usage.",
                    argc < 2 ? "no command" : fmt::format("unknown command '{}'", argv[1]),
                    fmt::join(names, ", ")));
  }
  return parse_and_run(app, argc, argv, status);
}

int run_program(const Command& only, int argc, char** argv) {
  CLI::App app(only.summary, only.name);
  Status status = Status::conforms;
  declare(app, only, status);
  return parse_and_run(app, argc, argv, status);
}

}  // namespace ulpgate
