// Plants faults that toolchains have really shipped, to show that the ordinary cases find them.
#pragma once

#include <gtest/gtest.h>

#include "harness/run/runner.h"
#include "harness/run/testing/fixtures.h"

namespace ulpgate::fixtures {

struct Mutant {
  std::string id;
  std::string faulty;  // Two symbols in the file.
  std::string sound;
  Mode mode = Mode::standard;
};

// `file` is in this folder.
inline void expect_caught(const std::string& file, const std::vector<Mutant>& mutants) {
  const std::string path = ULPGATE_SOURCE_DIR "/harness/run/mutants/testing/" + file;
  for (const Mutant& mutant : mutants) {
    for (const auto& [symbol, verdict] :
         {std::pair{mutant.faulty, Verdict::fail}, {mutant.sound, Verdict::pass}}) {
      const RunOptions options{.modes = {mutant.mode},
                               .implementation = Implementation{path, symbol}};
      const CaseRecord record =
          run_cases(cpu(), std::array{&case_named(mutant.id)}, options).cases.at(0);
      EXPECT_EQ(name_of(record.verdict), name_of(verdict))
          << symbol << " as " << mutant.id << ' ' << record.reason;
    }
  }
}

}  // namespace ulpgate::fixtures
