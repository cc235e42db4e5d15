#include "reports/report.h"

#include <algorithm>

namespace ulpgate {

Status Report::status() const {
  return std::max(status_of(run.cases), diff == nullptr ? Status::conforms : status_of(*diff));
}

std::string Report::counts() const {
  return count_verdicts(run.cases) +
         (diff == nullptr ? "" : "; against the baseline " + count_changes(*diff));
}

}  // namespace ulpgate
