// Shows how far a long run is, and how long it has to go.
#pragma once

#include <cstdio>
#include <string>

namespace ulpgate {

// A terminal gets one line, redrawn. A log gets a new line now and then.
class Progress {
 public:
  Progress(std::FILE* stream, bool interactive);
  ~Progress() { clear(); }

  void update(double seconds, double share, const std::string& id);
  void clear();  // Call it before printing anything else.

 private:
  std::FILE* stream_;
  bool interactive_;
  bool drawn_ = false;
  double due_;
};

std::string duration_text(double seconds);  // "42 s", "3 min 5 s", "2 h 10 min"

}  // namespace ulpgate
