// The driver process: a second copy of this program, and the only one that calls a driver.
//
// Ending the process is the one way to recover from a kernel or compiler that faults or hangs.
#pragma once

#include <functional>
#include <memory>

#include "harness/device/remote/process.h"
#include "harness/device/remote/protocol.h"

namespace ulpgate::remote {

// What a kind of driver does in the steps that protocol.h lists.
class Backend {
 public:
  virtual ~Backend() = default;
  virtual std::string describe() = 0;
  virtual void open(int ordinal, const std::string& setup) = 0;
  // On a thread of its own, until the socket closes.
  virtual void serve_channel(Socket socket, Descriptor shared_file) = 0;
};

// Does not return if the program's only argument is the kind's. Call it from a constructor that
// runs before main() and other initialisers, so that test programs and users' programs need no code
// of their own. glibc passes a constructor the program's arguments.
void serve_if_asked(const DriverKind& kind, int count, char** arguments,
                    const std::function<std::unique_ptr<Backend>()>& start);

}  // namespace ulpgate::remote
