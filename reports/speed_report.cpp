#include "reports/speed_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/summary.h"

namespace ulpgate {
namespace {

// Of single laps, not of their median, because runs differ by more than laps within one do.
constexpr double kAllowedDeviations = 2;

std::string timing_text(const std::optional<Timing>& timing, bool as_rate) {
  if (!timing) return "-";
  const char* limit = !timing->hidden_by_loop ? "" : as_rate ? ">" : "<";
  return fmt::format("{}{:.4g} {:>2.0f}%", limit, as_rate ? 1 / timing->ns : timing->ns,
                     100 * timing->noise);
}

class SpeedComparer {
 public:
  explicit SpeedComparer(double tolerance) : tolerance_(tolerance) {}

  void resources(const Resources& before, const Resources& after) {
    const auto note = [&](const char* name, std::uint64_t was, std::uint64_t is) {
      if (was != is) change_.notes.push_back(fmt::format("{} {} -> {}", name, was, is));
    };
    note("registers", before.registers, after.registers);
    note("bytes of stack", before.stack_bytes, after.stack_bytes);
    note("bytes spilled", before.spill_bytes, after.spill_bytes);
    weigh(static_cast<double>(before.spill_bytes), static_cast<double>(after.spill_bytes), 0);
  }

  void row(const SpeedRow& before, const SpeedRow& after, bool with_times) {
    if (before.instructions && after.instructions && before.instructions != after.instructions) {
      change_.notes.push_back(fmt::format("{} instructions {:.6g} -> {:.6g}", before.inputs,
                                          *before.instructions, *after.instructions));
      weigh(*before.instructions, *after.instructions, tolerance_);
    }
    if (!with_times) return;
    timing(before.inputs + " throughput", before.throughput, after.throughput);
    timing(before.inputs + " latency", before.latency, after.latency);
  }

  void lacks(const std::string& what) {
    change_.notes.push_back(what + " not measured");
    change_.incomplete = true;
  }

  const SpeedChange& change() const { return change_; }

 private:
  // Returns whether either exceeds the other by more than the share.
  bool weigh(double was, double is, double share) {
    const bool worse = is > was * (1 + share);
    const bool better = was > is * (1 + share);
    change_.worse = change_.worse || worse;
    change_.better = change_.better || better;
    return worse || better;
  }

  // The loop stays in: without it, a cheap call's time is a small difference of large ones.
  void timing(const std::string& name, const std::optional<Timing>& before,
              const std::optional<Timing>& after) {
    if (!before) return;
    if (!after) return lacks(name);
    const double was = before->loop_ns;
    const double is = after->loop_ns;
    if (std::max(was, is) <= std::min(was, is) * (1 + tolerance_)) return;
    const double noise = kAllowedDeviations * std::hypot(before->noise, after->noise);
    const bool certain = weigh(was, is, tolerance_ + noise);
    change_.notes.push_back(fmt::format("{} loop {:.4g} -> {:.4g} ns ({} noise of {:.0f}%)", name,
                                        was, is, certain ? "beyond" : "within", 100 * noise));
  }

  double tolerance_;
  SpeedChange change_;
};

}  // namespace

std::string_view meaning_of_times(const Environment& environment) {
  return environment.device == "cpu"
             ? "Times are the executor's own, on one core of the host. They say nothing of a GPU."
             : "Times are from the device's events, with the empty loop's time taken out.";
}

std::string speed_table(const RunRecord& run) {
  constexpr std::string_view kRow = "{:<{}}  {:<9} {:>9} {:>9} {:>5} {:>6} {:>15} {:>15}\n";
  std::size_t width = 0;
  for (const CaseRecord& record : run.cases) {
    if (record.speed) width = std::max(width, label(record).size());
  }
  if (width == 0) return "";
  const bool on_executor = run.environment.device == "cpu";
  std::string text = fmt::format(kRow, "case", width, "inputs", "max ulp", "PTX/call", "regs",
                                 "spills", on_executor ? "executor G/s" : "G calls/s",
                                 on_executor ? "executor ns" : "latency ns");
  bool timed = false;
  for (const CaseRecord& record : run.cases) {
    if (!record.speed) continue;
    const std::optional<Resources>& resources = record.speed->resources;
    std::vector<SpeedRow> rows = record.speed->rows;
    if (rows.empty()) rows.push_back({"no call"});
    const auto is_blank = [](const SpeedRow& row) {
      return !row.instructions && !row.throughput && !row.latency;
    };
    if (!std::ranges::all_of(rows, is_blank)) std::erase_if(rows, is_blank);
    for (const SpeedRow& row : rows) {
      const auto once = [&](const std::string& cell) { return &row == rows.data() ? cell : ""; };
      text += fmt::format(kRow, label(record), width, row.inputs, once(ulp_text(record.max_ulp)),
                          row.instructions ? fmt::format("{:.1f}", *row.instructions) : "-",
                          once(resources ? std::to_string(resources->registers) : "-"),
                          once(resources ? std::to_string(resources->spill_bytes) : "-"),
                          timing_text(row.throughput, true), timing_text(row.latency, false));
      timed = timed || row.throughput || row.latency;
    }
  }
  if (!timed) return text;
  return fmt::format("{}\n{}\nAfter each comes its noise.\n", text,
                     meaning_of_times(run.environment));
}

bool times_compare(const Environment& before, const Environment& after) {
  return after.device != "cpu" && before.device == after.device &&
         before.device_name == after.device_name;
}

SpeedChange compare_speeds(const Speed& before, const Speed& after, bool with_times,
                           double tolerance) {
  SpeedComparer comparer(tolerance);
  if (before.resources && after.resources) comparer.resources(*before.resources, *after.resources);
  for (const SpeedRow& was : before.rows) {
    const auto is = std::ranges::find(after.rows, was.inputs, &SpeedRow::inputs);
    is == after.rows.end() ? comparer.lacks(was.inputs + " inputs")
                           : comparer.row(was, *is, with_times);
  }
  return comparer.change();
}

}  // namespace ulpgate
