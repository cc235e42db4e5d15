#include "harness/calibrate/verify.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/run/threads.h"

namespace ulpgate::calibrate {
namespace {

std::uint64_t planned_inputs(const Form& form, int input_bits) {
  std::uint64_t total = 0;
  for (const Batch& batch : sweep(form, input_bits)) total += batch.count();
  return total;
}

FormCheck verify_form(Card& card, const Form& form, const sfu::Profile& profile, int input_bits) {
  const std::vector<Batch> batches = sweep(form, input_bits);
  FormCheck check{&form, {}, std::vector<std::uint64_t>(batches.size())};
  std::vector<Comparison> parts(batches.size());
  try {
    in_parallel(batches.size(), [&](std::size_t index) {
      const std::span<const std::byte> results = card.run(form, batches[index]);
      parts[index] = compare(form, profile, batches[index], results);
      check.digests[index] = digest_of(form, results);
    });
  } catch (const RunError& error) {
    check.comparison.error = error.what();
  }
  for (const Comparison& part : parts) check.comparison.add(part);
  return check;
}

// The earlier mismatches that this profile has too.
std::vector<Mismatch> remaining(const FormCheck& earlier, const sfu::Profile& profile) {
  const Form& form = *earlier.form;
  Comparison all;
  for (const Mismatch& sample : earlier.comparison.samples) {
    Batch batch;
    for (const Bits operand : sample.operands) batch.operands.push_back({operand});
    all.add(
        compare(form, profile, batch, std::as_bytes(std::span(&sample.card, 1)).first(form.bytes)));
  }
  return all.samples;
}

FormCheck replay_form(const FormCheck& earlier, const sfu::Profile& profile, int input_bits) {
  if (!earlier.comparison.error.empty()) return earlier;
  const Form& form = *earlier.form;
  const std::vector<Batch> batches = sweep(form, input_bits);
  if (batches.size() != earlier.digests.size()) {
    throw UsageError(fmt::format("the stored verification of {} is incomplete", form.name));
  }
  std::vector<Comparison> parts(batches.size());
  in_parallel(batches.size(), [&](std::size_t index) {
    const std::size_t size = batches[index].count() * form.bytes;
    const auto results = std::make_unique_for_overwrite<std::byte[]>(size);
    predict(form, profile, batches[index], results.get());
    const bool equal = digest_of(form, {results.get(), size}) == earlier.digests[index];
    parts[index] = {.checked = batches[index].count(), .mismatches = equal ? 0U : 1U};
  });
  FormCheck check{
      &form, {.samples = remaining(earlier, profile), .counts_batches = true}, earlier.digests};
  for (const Comparison& part : parts) check.comparison.add(part);
  return check;
}

std::string outcome_of(const Verification& verification) {
  std::vector<std::string_view> failed;
  for (const FormCheck& check : verification.checks) {
    if (!check.comparison.is_exact()) failed.push_back(check.form->name);
  }
  if (!failed.empty()) return fmt::format("NOT exact in {}", fmt::join(failed, ", "));
  return verification.is_exact() ? "no mismatch" : "incomplete";
}

}  // namespace

bool Verification::has_errors() const {
  return std::any_of(checks.begin(), checks.end(),
                     [](const FormCheck& check) { return !check.comparison.error.empty(); });
}

bool Verification::is_exact() const {
  const auto passed = [&](const Form& form) {
    return !card.has(form) ||
           std::any_of(checks.begin(), checks.end(), [&](const FormCheck& check) {
             return check.form == &form && check.comparison.is_exact() &&
                    check.comparison.checked == planned_inputs(form, input_bits);
           });
  };
  return !checks.empty() && std::all_of(all_forms().begin(), all_forms().end(), passed);
}

Verification verify(Card& card, const sfu::Profile& profile, int input_bits,
                    const Progress& progress) {
  Verification verification{card.identity(), input_bits};
  for (const Form& form : all_forms()) {
    if (!verification.card.has(form)) continue;
    progress(verification.checks.emplace_back(verify_form(card, form, profile, input_bits)));
  }
  return verification;
}

Verification replay(const Verification& earlier, const sfu::Profile& profile,
                    const Progress& progress) {
  Verification verification{earlier.card, earlier.input_bits};
  for (const FormCheck& check : earlier.checks) {
    progress(verification.checks.emplace_back(replay_form(check, profile, earlier.input_bits)));
  }
  return verification;
}

sfu::Profile certified(sfu::Profile profile, const Verification& verification) {
  const Identity& card = verification.card;
  const bool complete = verification.input_bits == kAllInputBits;
  const bool measured = verification.is_exact() && complete && card.is_hardware;
  profile.origin = measured ? sfu::Origin::measured : sfu::Origin::fitted;
  profile.card = card.name;
  profile.driver = card.driver;
  profile.verification = fmt::format(
      "{}; {} forms on {} 2^{} inputs; sm_{}, {}{}", outcome_of(verification),
      verification.checks.size(), complete ? "all" : "a sample of", verification.input_bits,
      card.architecture, card.toolchain, card.is_hardware ? "" : "; not hardware");
  return profile;
}

}  // namespace ulpgate::calibrate
