// The thing being calibrated: whatever can run one instruction on a batch of inputs.
#pragma once

#include <memory>
#include <string>

#include "harness/calibrate/forms.h"

namespace ulpgate::calibrate {

struct Identity {
  std::string name;
  std::string driver;
  std::string toolchain;
  int architecture = 0;
  bool is_hardware = false;  // False for the cpu device and for test drivers.

  bool has(const Form& form) const { return architecture >= form.least_architecture(); }
};

class Card {
 public:
  virtual ~Card() = default;
  virtual Identity identity() const = 0;
  // Called from many threads. The results are valid until the same thread calls again.
  virtual std::span<const std::byte> run(const Form& form, const Batch& batch) = 0;
};

Identity identity_of(const DeviceInfo& info);

// Compiles the kernels. The device outlives the card.
std::unique_ptr<Card> make_card(Device& device);

}  // namespace ulpgate::calibrate
