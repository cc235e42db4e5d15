#include "reports/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "reference/errors.h"
#include "reference/number_text.h"
#include "reports/files.h"
#include "reports/speed_report.h"

namespace ulpgate {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;
constexpr std::size_t kRecordLimitMib = 128;
constexpr int kNestingLimit = 32;

// Each stored type lists its keys once, for both writing and reading.

constexpr bool kRequired = true;

struct Digest {  // Stored as 16 hex digits.
  std::uint64_t& value;
};
struct OneOrMany {  // A single result is stored without the list around it.
  std::vector<std::string>& values;
};

void keys(Witness& witness, auto key) {
  key("inputs", witness.inputs, kRequired);
  key("got", OneOrMany{witness.got}, kRequired);
  key("want", OneOrMany{witness.want}, kRequired);
  key("index", witness.index);
  key("steps", witness.steps);
  key("ulp", witness.ulp);
  key("normwise", witness.normwise);
  key("failed", witness.failed);
  key("expected", witness.expected);
  key("wrong_special", witness.wrong_special);
  key("bound", witness.bound);
  key("source", witness.source);
  key("lanes", witness.lanes);
  key("unspecified", witness.unspecified);
}

void keys(Allowance& allowance, auto key) {
  key("origin", allowance.origin, kRequired);
  key("failed", allowance.failed, kRequired);
  key("reason", allowance.reason);
  key("max_failed", allowance.max_failed);
  key("due", allowance.due);
}

void keys(ErrorBin& bin, auto key) {
  key("bin", bin.bin, kRequired);
  key("low", bin.low, kRequired);
  key("high", bin.high, kRequired);
  key("max_steps", bin.max_steps, kRequired);
  key("max_ulp", bin.max_ulp, kRequired);
  key("bound", bin.bound);
  key("failed", bin.failed);
  key("wrong_special", bin.wrong_special);
  key("digest", Digest{bin.digest}, kRequired);
}

void keys(Timing& timing, auto key) {
  key("ns", timing.ns, kRequired);
  key("hidden_by_loop", timing.hidden_by_loop);
  key("loop_ns", timing.loop_ns, kRequired);
  key("noise", timing.noise, kRequired);
  key("laps", timing.laps);
}

void keys(SpeedRow& row, auto key) {
  key("inputs", row.inputs, kRequired);
  key("instructions", row.instructions);
  key("throughput", row.throughput);
  key("latency", row.latency);
}

void keys(Resources& resources, auto key) {
  key("registers", resources.registers, kRequired);
  key("spill_bytes", resources.spill_bytes, kRequired);
  key("stack_bytes", resources.stack_bytes, kRequired);
}

void keys(Speed& speed, auto key) {
  key("resources", speed.resources);
  key("rows", speed.rows, kRequired);
}

void keys(CaseRecord& record, auto key) {
  key("id", record.id, kRequired);
  key("mode", record.mode, kRequired);
  key("width", record.width);
  key("verdict", record.verdict, kRequired);
  key("reason", record.reason);
  key("callable", record.callable);
  key("argument_formats", record.argument_formats);
  key("result_formats", record.result_formats);
  key("bound", record.bound);
  key("source", record.source);
  key("coverage", record.coverage);
  key("nominal_sfu", record.nominal_sfu);
  key("checked", record.checked, kRequired);
  key("failed", record.failed, kRequired);
  key("wrong_special", record.wrong_special);
  key("incorrectly_rounded", record.incorrectly_rounded, kRequired);
  key("max_steps", record.max_steps, kRequired);
  key("max_ulp", record.max_ulp, kRequired);
  key("max_normwise", record.max_normwise);
  key("steps_histogram", record.steps_histogram);
  key("digest", Digest{record.digest}, kRequired);
  key("seconds", record.seconds);
  key("worst", record.worst);
  key("allowances", record.allowances);
  key("speed", record.speed);
  key("profile", record.profile);
}

void keys(Environment& environment, auto key) {
  key("ulpgate", environment.ulpgate);
  key("device", environment.device, kRequired);
  key("device_name", environment.device_name);
  key("architecture", environment.architecture);
  key("toolchain", environment.toolchain, kRequired);
  key("driver", environment.driver);
  key("code_path", environment.code_path);
  key("sfu_profile", environment.sfu_profile);
  key("device_options", environment.device_options);
  key("implementation", environment.implementation);
  key("implementation_digest", environment.implementation_digest);
  key("bound", environment.bound);
  key("depth", environment.depth);
  key("range", environment.range);
  key("inputs", environment.inputs);
  key("judge", environment.judge);
  key("seed", environment.seed);
  key("input_generator", environment.input_generator);
  key("shard", environment.shard);
  key("shards", environment.shards);
}

template <class T>
concept Stored = requires(T& object) {
  keys(object, nullptr);
};

// Writing.

template <class T>
Json store(const T& value) {
  if constexpr (Stored<T>) {
    Json object = Json::object();
    // The list of keys is shared with the reader, and so takes its object as mutable.
    keys(const_cast<T&>(value), [&](const char* name, const auto& member, bool = false) {
      if (Json stored = store(member); !stored.is_null()) object[name] = std::move(stored);
    });
    return object;
  } else if constexpr (std::is_same_v<T, Verdict>) {
    return name_of(value);
  } else if constexpr (std::is_same_v<T, Digest>) {
    return fmt::format("{:016x}", value.value);
  } else if constexpr (std::is_same_v<T, OneOrMany>) {
    return value.values.size() == 1 ? Json(value.values.front()) : store(value.values);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::min(value, std::numeric_limits<double>::max());  // JSON has no infinity.
  } else if constexpr (std::is_constructible_v<std::string, T> || std::is_integral_v<T>) {
    return value;
  } else if constexpr (requires { value.has_value(); }) {
    return value ? store(*value) : Json();
  } else {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(store(item));
    return list;
  }
}

Json store_witness(const Environment& environment, const CaseRecord& record,
                   const Witness& witness) {
  Json object = store(witness);
  object["replay"] = replay_command(environment, record, witness);
  return object;
}

Json store_diff(const Diff& diff) {
  Json cases = Json::array();
  for (const Difference& difference : diff.cases) {
    Json& row = cases.emplace_back();
    row["id"] = difference.id;
    row["mode"] = difference.mode;
    row["width"] = difference.width;
    row["change"] = name_of(difference.change);
    row["fails"] = difference.status != Status::conforms;
    row["reason"] = difference.reason;
    row["ranges"] = store(difference.ranges);
    if (const auto& witness = difference.witness_before) {
      row["old"] = store_witness(diff.before->environment, *difference.before, *witness);
    }
    if (const auto& witness = difference.witness_after) {
      row["new"] = store_witness(diff.after->environment, *difference.after, *witness);
    }
  }
  Json root;
  root["format"] = kFormat;
  root["old"] = store(diff.before->environment);
  root["new"] = store(diff.after->environment);
  root["cases"] = std::move(cases);
  return root;
}

Json store_report(const Report& report) {
  const Environment& environment = report.run.environment;
  Json cases = Json::array();
  for (const CaseRecord& record : report.run.cases) {
    Json& row = cases.emplace_back(store(record));
    if (record.worst) row["worst"] = store_witness(environment, record, *record.worst);
    if (report.diff) row["change"] = name_of(find_difference(*report.diff, record)->change);
  }
  Json root;
  root["format"] = kFormat;
  root["environment"] = store(environment);
  root["cases"] = std::move(cases);
  if (report.diff) root["diff"] = store_diff(*report.diff);
  return root;
}

// The profiles are most of the page, so there they go without keys and digests.
Json store_bare(const std::vector<ErrorBin>& profile) {
  Json bins = Json::array();
  for (const ErrorBin& bin : profile) {
    Json& values =
        bins.emplace_back(Json::array({bin.low, bin.high, bin.max_steps, store(bin.max_ulp)}));
    if (bin.bound) values.push_back(*bin.bound);
  }
  return bins;
}

// A path or a compiler's log need not be UTF-8.
std::string one_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// A line for each key of a case: that suits a baseline in version control, and keeps it short.
std::string lay_out(const Json& json, std::size_t depth) {
  constexpr std::size_t kDepthOfCaseKeys = 3;
  if (depth == kDepthOfCaseKeys || !json.is_structured() || json.empty()) return one_line(json);
  const std::string indent(2 * depth, ' ');
  std::string text;
  for (const auto& item : json.items()) {
    text += fmt::format("{}\n{}  {}{}", text.empty() ? "" : ",", indent,
                        json.is_object() ? '"' + item.key() + "\": " : "",
                        lay_out(item.value(), depth + 1));
  }
  return fmt::format("{}{}\n{}{}", json.is_object() ? '{' : '[', text, indent,
                     json.is_object() ? '}' : ']');
}

std::string dump(const Json& json) { return lay_out(json, 0) + "\n"; }

// Reading.

void expect(bool holds, const char* name, std::string_view what) {
  if (!holds) throw UsageError(fmt::format("'{}' must be {}", name, what));
}

template <class T>
void load(const Json& json, const char* name, T& value);

void load_key(const Json& object, const char* name, auto&& member, bool required = false) {
  const auto found = object.find(name);
  if (found != object.end()) return load(*found, name, member);
  if (required) throw UsageError(fmt::format("'{}' is missing", name));
}

template <class T>
void load(const Json& json, const char* name, T& value) {
  if constexpr (Stored<T>) {
    expect(json.is_object(), name, "an object");
    keys(value, [&](auto&&... key) { load_key(json, key...); });
  } else if constexpr (std::is_same_v<T, std::string>) {
    expect(json.is_string(), name, "a string");
    json.get_to(value);
  } else if constexpr (std::is_same_v<T, Verdict>) {
    expect(json.is_string(), name, "a string");
    value = parse_verdict(json.get<std::string>());
  } else if constexpr (std::is_same_v<T, Digest>) {
    const std::string text = json.is_string() ? json.get<std::string>() : "";
    const char* end = text.data() + text.size();
    expect(text.size() == 16 && std::from_chars(text.data(), end, value.value, 16).ptr == end, name,
           "16 hex digits");
  } else if constexpr (std::is_same_v<T, OneOrMany>) {
    json.is_array() ? load(json, name, value.values)
                    : load(json, name, value.values.emplace_back());
  } else if constexpr (std::is_same_v<T, bool>) {
    expect(json.is_boolean(), name, "true or false");
    json.get_to(value);
  } else if constexpr (std::is_same_v<T, double>) {
    expect(json.is_number(), name, "a number");
    json.get_to(value);
  } else if constexpr (std::is_integral_v<T>) {
    expect(json.is_number_unsigned() && std::in_range<T>(json.get<std::uint64_t>()), name,
           "a whole number from 0");
    json.get_to(value);
  } else if constexpr (requires { value.has_value(); }) {
    if (!json.is_null()) load(json, name, value.emplace());
  } else {
    expect(json.is_array(), name, "a list");
    for (const Json& item : json) load(item, name, value.emplace_back());
  }
}

void check_values(const std::vector<std::string>& values, const std::vector<std::string>& formats) {
  for (std::size_t i = 0; i < std::min(values.size(), formats.size()); ++i) {
    parse_value(format_named(formats[i]), values[i]);
  }
}

void check(const CaseRecord& record) {
  expect(record.failed <= record.checked, "failed", "at most 'checked'");
  expect(record.max_ulp >= 0, "max_ulp", "a number from 0");
  if (!record.worst) return;
  check_values(record.worst->inputs, record.argument_formats);
  check_values(record.worst->got, record.result_formats);
  check_values(record.worst->want, record.result_formats);
}

// The byte at which each of a record's main parts starts.
struct Starts {
  std::size_t environment = 0;
  std::vector<std::size_t> cases;
};

Json parse(const std::string& text, Starts& starts, std::size_t& offset) {
  std::istringstream stream(text);
  Json section;
  return Json::parse(stream, [&](int depth, Json::parse_event_t event, const Json& parsed) {
    using Event = Json::parse_event_t;
    offset = stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    if (depth > kNestingLimit) throw UsageError("it is nested too deeply to be a record");
    if (depth == 1 && event == Event::key) section = parsed;
    if (depth == 1 && event == Event::key && section == "environment") starts.environment = offset;
    if (depth == 2 && event == Event::object_start && section == "cases") {
      starts.cases.push_back(offset);
    }
    return true;
  });
}

// Keeps `offset` at the part that it is reading, for the caller's error message.
RunRecord load_record(const std::string& text, std::size_t& offset) {
  Starts starts;
  const Json root = parse(text, starts, offset);
  offset = 0;
  int format = 0;
  load_key(root, "format", format, kRequired);
  if (format != kFormat) {
    throw UsageError(fmt::format("format {} is unknown: this release reads {}", format, kFormat));
  }
  RunRecord run;
  offset = starts.environment;
  load_key(root, "environment", run.environment, kRequired);
  expect(run.environment.shard >= 1 && run.environment.shard <= run.environment.shards, "shard",
         "from 1 to 'shards'");
  const auto cases = root.find("cases");
  expect(cases != root.end() && cases->is_array() && !cases->empty(), "cases", "a list of cases");
  std::set<std::string> seen;
  for (const Json& item : *cases) {
    if (run.cases.size() < starts.cases.size()) offset = starts.cases[run.cases.size()];
    CaseRecord& record = run.cases.emplace_back();
    load(item, "case", record);
    check(record);
    const std::string name = label(record);
    if (!seen.insert(name).second) throw UsageError(name + " is there twice");
  }
  return run;
}

}  // namespace

std::string to_json(const Report& report) { return dump(store_report(report)); }
std::string to_json(const Diff& diff) { return dump(store_diff(diff)); }

std::string to_json(const char* key, const std::vector<JsonRow>& rows) {
  Json root;
  root["format"] = kFormat;
  Json& list = root[key] = Json::array();
  for (const JsonRow& row : rows) {
    Json& object = list.emplace_back();
    for (const auto& [name, value] : row) {
      object[name] = std::visit([](const auto& held) { return store(held); }, value);
    }
  }
  return dump(root);
}

std::string to_page_json(std::span<const NamedReport> reports) {
  Json runs = Json::array();
  for (const auto& [name, report] : reports) {
    const Environment& environment = report.run.environment;
    Json cases = Json::array();
    for (const CaseRecord& record : report.run.cases) {
      Json& row = cases.emplace_back(store(record));
      row["label"] = label(record);
      row["profile"] = store_bare(record.profile);
      row["ulp_text"] = ulp_text(record.max_ulp);
      row["outcome"] = describe_outcome(record);
      row["worst_text"] = describe_worst(environment, record);
      if (const auto* difference = report.diff ? find_difference(*report.diff, record) : nullptr) {
        row["change"] = name_of(difference->change);
        row["change_text"] = difference->reason;
      }
    }
    Json& run = runs.emplace_back();
    run["name"] = name;
    run["headline"] = headline(report.status());
    run["counts"] = report.counts();
    run["device"] = describe_device(environment);
    run["settings"] = describe_settings(environment);
    run["on_executor"] = environment.device == "cpu";
    run["times"] = meaning_of_times(environment);
    run["cases"] = std::move(cases);
  }
  return one_line(runs);
}

RunRecord parse_record(const std::string& text, const std::string& origin) {
  std::size_t offset = 0;
  const auto located = [&](std::string_view message) {
    return UsageError(fmt::format("{}:{}: {}", origin, line_at(text, offset), message));
  };
  try {
    return load_record(text, offset);
  } catch (const Json::exception& error) {
    if (const auto* syntax = dynamic_cast<const Json::parse_error*>(&error)) {
      offset = syntax->byte - 1;
    }
    const std::string_view message = error.what();
    throw located(fmt::format("not valid JSON:{:.200}", message.substr(message.find(' '))));
  } catch (const UsageError& error) {
    throw located(error.what());
  }
}

RunRecord read_record(const std::string& path) {
  return parse_record(read_text(path, kRecordLimitMib), path);
}

}  // namespace ulpgate
