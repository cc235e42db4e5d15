// Times cases through Google Benchmark, and adds what it finds to their records.
#pragma once

#include <functional>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "harness/device/device.h"
#include "harness/run/variants.h"

namespace ulpgate {

struct BenchOptions {
  std::vector<std::string> flags;   // Google Benchmark's.
  std::ostream* display = nullptr;  // Where its own table goes, if anywhere.
  bool timed = true;
};

// Google Benchmark's state is global, so a process has one of these at a time.
class Bench {
 public:
  // The arguments outlive it. Throws UsageError for a bad flag, or a filter that matches nothing.
  Bench(Device& device, std::span<const Case* const> cases, const RunOptions& options,
        const BenchOptions& settings);
  Bench(const Bench&) = delete;
  ~Bench();

  // What the filter leaves.
  const std::vector<std::string>& names() const { return names_; }
  const std::vector<const Case*>& cases() const { return cases_; }

  // `run` is of cases(), with the same options. A case that cannot be timed gets `error`.
  void measure(RunRecord& run, const std::function<void(double, const std::string&)>& progress);

 private:
  struct Subject;
  struct Row;

  void declare_rows();
  void apply_filter();
  void build(RunRecord& run);
  void time_rows(const std::function<void(double, const std::string&)>& progress);

  Device& device_;
  const RunOptions& options_;
  const BenchOptions& settings_;
  const Variants variants_;
  std::vector<const Case*> cases_;
  std::vector<std::string> names_;
  std::vector<Subject> subjects_;
  std::vector<Row> rows_;
  std::unique_ptr<Queue> queue_;
};

}  // namespace ulpgate
