// What the tests and benchmarks of the judge and the runner share.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "harness/device/open.h"
#include "harness/judge/judge.h"
#include "harness/run/launches.h"
#include "reference/number_text.h"
#include "suites/catalog.h"

namespace ulpgate::fixtures {

inline const Case& case_named(const std::string& id) {
  return *select(catalog(), std::span(&id, 1)).at(0);
}

inline Device& cpu() {
  static const std::unique_ptr<Device> device = open_device({.device = "cpu"});
  return *device;
}

inline Referee referee_for(const Case& subject) {
  const Binding& binding = subject.cuda.value();
  return {
      subject, resolve(binding.bound, cpu().info().toolkit, Mode::standard), {binding.subnormals}};
}

// Runs a chunk, and hands over the results of each launch with their count.
inline void execute(const Case& subject, const Kernel& kernel, Queue& queue, const Chunk& chunk,
                    const std::function<void(const ResultColumns&, std::size_t)>& take) {
  Launch launch;
  for (LaunchCutter cutter(subject.signature, chunk); !cutter.done();) {
    cutter.cut(cpu().info().launch_inputs, launch);
    queue.start(kernel, launch);
    take(finish_written(queue, kernel, launch), launch.count);
  }
}

// Everything that a tally holds, so that two can be compared and their difference read.
inline std::string text_of(const Tally& tally) {
  const Tally::Counts& counts = tally.counts();
  std::string text = fmt::format("checked {} failed {} special {} ulp {}\nsteps {}\n",
                                 counts.checked, counts.failed, counts.wrong_special,
                                 tally.max_ulp(), fmt::join(counts.steps, " "));
  for (const Tally::Bin& bin : tally.bins()) {
    if (bin.checked == 0) continue;
    text += fmt::format("bin {} {} {} {:x}\n", bin.checked, bin.max_steps, bin.ulp, bin.digest);
  }
  std::vector<Judged> ranked = tally.failures();
  if (tally.largest()) ranked.push_back(*tally.largest());
  for (const Judged& judged : ranked) {
    text += fmt::format("#{} ({:x}) got {:x}: {} ulp, {}\n", judged.index,
                        fmt::join(judged.inputs, " "), judged.got[0], judged.assessment.ulp,
                        judged.assessment.error());
  }
  return text;
}

}  // namespace ulpgate::fixtures
