#include "reports/expectation.h"

#include <fmt/format.h>
#include <fnmatch.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "reference/errors.h"
#include "reference/names.h"

namespace ulpgate {
namespace {

// A mistake that the caller reports with the file and this line.
struct Mistake : std::runtime_error {
  Mistake(const toml::node& node, const std::string& message)
      : std::runtime_error(message), line(node.source().begin.line) {}
  unsigned line;
};

// Calls a parser that knows nothing of lines.
template <class Parse>
auto at(const toml::node& node, Parse parse) {
  try {
    return parse();
  } catch (const UsageError& error) {
    throw Mistake(node, error.what());
  }
}

void allow_keys(const toml::table& table, std::initializer_list<std::string_view> known) {
  for (const auto& [key, node] : table) {
    at(node, [&, name = key.str()] { return parse_name<std::size_t>(known, "key", name); });
  }
}

// A key takes one value or a list of them.
std::vector<const toml::node*> items(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return {};
  if (!node->is_array()) return {node};
  std::vector<const toml::node*> nodes;
  for (const toml::node& item : *node->as_array()) nodes.push_back(&item);
  if (nodes.empty()) throw Mistake(*node, fmt::format("'{}' is an empty list", key));
  return nodes;
}

std::string text(const toml::node& node, std::string_view key) {
  if (!node.is_string() || node.as_string()->get().empty()) {
    throw Mistake(node, fmt::format("'{}' must be text in quotes, and not empty", key));
  }
  return node.as_string()->get();
}

double number(const toml::table& table, std::string_view key, double missing) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return missing;
  if (node->is_integer()) return static_cast<double>(node->as_integer()->get());
  if (!node->is_floating_point() || std::isnan(node->as_floating_point()->get())) {
    throw Mistake(*node, fmt::format("'{}' must be a number", key));
  }
  return node->as_floating_point()->get();
}

std::optional<std::uint64_t> count(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_integer() || node->as_integer()->get() < 1) {
    throw Mistake(*node, fmt::format("'{}' must be a whole number from 1", key));
  }
  return node->as_integer()->get();
}

bool flag(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return false;
  if (!node->is_boolean()) throw Mistake(*node, fmt::format("'{}' must be true or false", key));
  return node->as_boolean()->get();
}

// "13.0" is every 13.0.x; "12.4..13.0", "..13.0" and "12.4.." include their ends.
Expectation::VersionRange parse_version_range(std::string_view range) {
  constexpr int kAny = std::numeric_limits<int>::max();
  const std::size_t dots = range.find("..");
  const std::string_view least = range.substr(0, dots);
  const std::string_view greatest = dots == std::string_view::npos ? range : range.substr(dots + 2);
  const Expectation::VersionRange parsed{
      least.empty() ? Version{} : parse_version(least),
      greatest.empty() ? Version{kAny, kAny, kAny} : parse_version(greatest, kAny)};
  if (parsed.least > parsed.greatest) throw UsageError(fmt::format("'{}' is empty", range));
  return parsed;
}

std::optional<Expectation::VersionRange> versions(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return std::nullopt;
  return at(*node, [&] { return parse_version_range(text(*node, key)); });
}

Region region(const toml::node& node) {
  const toml::table* table = node.as_table();
  if (table == nullptr) throw Mistake(node, "'where' takes a table such as {low = 1, high = 2}");
  allow_keys(*table, {"argument", "low", "high", "magnitude"});
  const Region parsed{{number(*table, "low", -kInfinity), number(*table, "high", kInfinity)},
                      count(*table, "argument").value_or(1) - 1,
                      flag(*table, "magnitude")};
  const auto [low, high] = parsed.interval;
  if (parsed.argument >= kMaxScalars) {
    throw Mistake(node, fmt::format("'argument' is at most {}", kMaxScalars));
  }
  if (low > high) throw Mistake(node, "'low' is above 'high'");
  if (low <= (parsed.of_magnitude ? 0 : -kInfinity) && high == kInfinity) {
    throw Mistake(node, "'where' leaves out no number: give 'low' or 'high'");
  }
  return parsed;
}

void read_scope(const toml::table& table, Expectation& expectation) {
  static constexpr std::array<std::string_view, 3> kDevices{"cpu", "cuda", "opencl"};
  for (const toml::node* node : items(table, "mode")) {
    expectation.modes.push_back(at(*node, [&] { return parse_mode(text(*node, "mode")); }));
  }
  for (const toml::node* node : items(table, "device")) {
    expectation.devices.emplace_back(kDevices[at(*node, [&] {
      return parse_name<std::size_t>(kDevices, "device", text(*node, "device"));
    })]);
  }
  for (const toml::node* node : items(table, "toolchain")) {
    expectation.toolchains.push_back(text(*node, "toolchain"));
  }
  for (const toml::node* node : items(table, "device_name")) {
    expectation.device_names.push_back(text(*node, "device_name"));
  }
  for (const toml::node* node : items(table, "width")) {
    const std::int64_t width = node->value_exact<std::int64_t>().value_or(0);
    if (std::ranges::count(std::array{1, 2, 3, 4, 8, 16}, width) == 0) {
      throw Mistake(*node, "'width' must be 1, 2, 3, 4, 8 or 16");
    }
    expectation.widths.push_back(static_cast<unsigned>(width));
  }
  expectation.toolkit = versions(table, "toolkit");
  expectation.driver = versions(table, "driver");
  expectation.architecture = versions(table, "architecture");
  if (const toml::node* node = table.get("depth")) {
    expectation.depth = at(*node, [&] { return parse_depth(text(*node, "depth")); });
  }
}

void read_limits(const toml::table& table, Expectation& expectation) {
  for (const toml::node* node : items(table, "where")) expectation.where.push_back(region(*node));
  expectation.wrong_special = flag(table, "wrong_special");
  expectation.wrong_zero_sign = flag(table, "wrong_zero_sign");
  expectation.max_failed = count(table, "max_failed");

  Tolerance& limit = expectation.limit;
  int limits = 0;
  for (const auto& [key, value] :
       {std::pair{"max_steps", &limit.steps}, std::pair{"max_ulp", &limit.ulp},
        std::pair{"max_absolute", &limit.absolute}, std::pair{"max_relative", &limit.relative},
        std::pair{"max_normwise", &limit.normwise}}) {
    const toml::node* node = table.get(key);
    if (node == nullptr) continue;
    *value = number(table, key, 0);
    if (*value <= 0 || *value == kInfinity) {
      throw Mistake(*node, fmt::format("'{}' must be finite and above zero", key));
    }
    // A tolerance is met by any one of its parts, which is not how two maxima would be read.
    if (++limits > 1) throw Mistake(*node, "an entry limits the error in one measure only");
  }
  if (limits == 0 && !expectation.wrong_special && !expectation.wrong_zero_sign) {
    throw Mistake(table,
                  "the entry must say how bad the failure is: give max_steps, max_ulp, "
                  "max_normwise, max_absolute, max_relative or wrong_special = true");
  }
  if (expectation.wrong_special && expectation.where.empty() && !expectation.max_failed) {
    throw Mistake(table, "'wrong_special' would cover every input: add 'where' or 'max_failed'");
  }
}

Expectation entry(const toml::table& table, const std::string& origin) {
  allow_keys(table,
             {"selector",     "reason",       "mode",          "device",          "toolkit",
              "driver",       "architecture", "toolchain",     "device_name",     "width",
              "depth",        "where",        "max_steps",     "max_ulp",         "max_absolute",
              "max_relative", "max_normwise", "wrong_special", "wrong_zero_sign", "max_failed"});
  for (const char* key : {"selector", "reason"}) {
    if (!table.contains(key)) throw Mistake(table, fmt::format("the entry has no '{}'", key));
  }
  Expectation expectation;
  expectation.origin = fmt::format("{}:{}", origin, table.source().begin.line);
  for (const toml::node* node : items(table, "selector")) {
    expectation.selectors.push_back(text(*node, "selector"));
  }
  expectation.reason = text(*table.get("reason"), "reason");
  read_scope(table, expectation);
  read_limits(table, expectation);
  return expectation;
}

// toml++ recurses once for each part of a dotted key, and would overflow the stack.
void limit_dotted_keys(std::string_view text, const std::string& origin) {
  constexpr int kMostDots = 100;
  std::size_t line = 1;
  int dots = 0;
  for (const char c : text) {
    if (c == '\n') {
      ++line;
      dots = 0;
    } else if (c == '.' && ++dots > kMostDots) {
      throw UsageError(
          fmt::format("{}:{}: the line has more than {} dots", origin, line, kMostDots));
    }
  }
}

bool within(const Expectation::VersionRange& range, const Version& version) {
  return range.least <= version && version <= range.greatest;
}

}  // namespace

std::vector<Expectation> parse_expectations(std::string_view text, const std::string& origin) {
  limit_dotted_keys(text, origin);
  try {
    const toml::table root = toml::parse(text);
    allow_keys(root, {"expect"});
    std::vector<Expectation> expectations;
    for (const toml::node* node : items(root, "expect")) {
      if (!node->is_table()) throw Mistake(*node, "each entry starts with a line [[expect]]");
      expectations.push_back(entry(*node->as_table(), origin));
    }
    return expectations;
  } catch (const toml::parse_error& error) {
    throw UsageError(
        fmt::format("{}:{}: {}", origin, error.source().begin.line, error.description()));
  } catch (const Mistake& mistake) {
    throw UsageError(fmt::format("{}:{}: {}", origin, mistake.line, mistake.what()));
  }
}

bool applies(const Expectation& expectation, Mode mode, std::string_view device,
             const Version& toolkit, const std::optional<Version>& driver, int architecture) {
  // These two are CUDA's.
  if (device == "opencl" && (expectation.toolkit || expectation.architecture)) return false;
  return (expectation.modes.empty() || std::ranges::count(expectation.modes, mode) > 0) &&
         (expectation.devices.empty() || std::ranges::count(expectation.devices, device) > 0) &&
         (!expectation.toolkit || within(*expectation.toolkit, toolkit)) &&
         (!expectation.architecture || within(*expectation.architecture, {architecture})) &&
         (!expectation.driver || (driver && within(*expectation.driver, *driver)));
}

bool applies(const Expectation& expectation, const std::string& toolchain,
             const std::string& device_name, unsigned width) {
  const auto fits = [](const std::vector<std::string>& globs, const std::string& text) {
    return globs.empty() || std::ranges::any_of(globs, [&](const std::string& glob) {
             return glob == text || fnmatch(glob.c_str(), text.c_str(), 0) == 0;
           });
  };
  return fits(expectation.toolchains, toolchain) && fits(expectation.device_names, device_name) &&
         (expectation.widths.empty() || std::ranges::count(expectation.widths, width) > 0);
}

}  // namespace ulpgate
