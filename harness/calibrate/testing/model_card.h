// A card that is a profile, with room to plant a fault.
#pragma once

#include <functional>

#include "harness/calibrate/card.h"
#include "harness/device/cpu/sfu/profile.h"

namespace ulpgate::calibrate {

struct ModelCard : Card {
  sfu::Profile profile = *sfu::load_profile("nominal");
  Identity claims{"Model", "1.0", "none", 90, false};
  std::function<void(const Form&, const Batch&, std::byte* results)> fault;

  Identity identity() const override { return claims; }

  std::span<const std::byte> run(const Form& form, const Batch& batch) override {
    thread_local std::vector<Bits> storage(kMaxBatch);
    auto* results = reinterpret_cast<std::byte*>(storage.data());
    predict(form, profile, batch, results);
    if (fault) fault(form, batch, results);
    return {results, batch.count() * form.bytes};
  }

  // Changes the result of one form, wherever its last operand is `input`.
  void flip(std::string_view name, Bits input) {
    fault = [=](const Form& form, const Batch& batch, std::byte* results) {
      const Ramp& ramp = batch.operands.back();
      if (form.name != name || input < ramp.first || ramp.stride == 0) return;
      const Bits index = (input - ramp.first) / ramp.stride;
      if (index < ramp.count && ramp.first + index * ramp.stride == input) {
        results[index * form.bytes] ^= std::byte{4};
      }
    };
  }
};

}  // namespace ulpgate::calibrate
