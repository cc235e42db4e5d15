#include "harness/calibrate/comparison.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace ulpgate::calibrate {
namespace {

// A block of predictions stays in the first-level cache.
constexpr std::size_t kBlockBytes = 16384;
constexpr std::size_t kSamplesShown = 6;

// rsqrt.approx.f64 passes a NaN through an addition, whose payload PTX leaves unspecified.
bool has_free_payloads(const Form& form) { return form.kind == Form::Kind::f64 && !form.ftz; }

Bits without_payload(Bits bits) { return kF64.is_nan(bits) ? kF64.quiet_nan() : bits; }

bool agree(const Form& form, Bits a, Bits b) {
  return has_free_payloads(form) ? without_payload(a) == without_payload(b) : a == b;
}

Mismatch mismatch_at(const Form& form, const sfu::Profile& profile, const Batch& batch,
                     const std::byte* card, std::size_t index) {
  Mismatch mismatch{.card = element_at(form, card, index)};
  for (const Ramp& ramp : batch.operands)
    mismatch.operands.push_back(operand_at(form, ramp, index));
  alignas(Bits) std::array<std::byte, sizeof(Bits)> predicted{};
  predict(form, profile, batch.slice(index, 1), predicted.data());
  mismatch.profile = element_at(form, predicted.data(), 0);
  return mismatch;
}

}  // namespace

void Comparison::add(const Comparison& later) {
  checked += later.checked;
  mismatches += later.mismatches;
  samples.insert(samples.end(), later.samples.begin(), later.samples.end());
  if (error.empty()) error = later.error;
}

Comparison compare(const Form& form, const sfu::Profile& profile, const Batch& batch,
                   std::span<const std::byte> card) {
  if (card.size() != batch.count() * form.bytes) {
    throw RunError(
        fmt::format("{} gave {} bytes for {} inputs", form.name, card.size(), batch.count()));
  }
  Comparison comparison{.checked = batch.count()};
  std::size_t first = 0;
  std::size_t last = 0;
  alignas(64) std::array<std::byte, kBlockBytes> predicted;
  const std::size_t block = kBlockBytes / form.bytes;
  for (std::size_t start = 0; start < batch.count(); start += block) {
    const std::size_t count = std::min(block, batch.count() - start);
    const std::byte* got = card.data() + start * form.bytes;
    predict(form, profile, batch.slice(start, count), predicted.data());
    if (std::memcmp(got, predicted.data(), count * form.bytes) == 0) continue;
    for (std::size_t i = 0; i < count; ++i) {
      if (agree(form, element_at(form, got, i), element_at(form, predicted.data(), i))) continue;
      last = start + i;
      if (comparison.mismatches++ == 0) first = last;
    }
  }
  for (const std::size_t index : {first, last}) {
    if (comparison.samples.size() == comparison.mismatches) break;
    comparison.samples.push_back(mismatch_at(form, profile, batch, card.data(), index));
  }
  return comparison;
}

std::uint64_t digest_of(const Form& form, std::span<const std::byte> results) {
  if (!has_free_payloads(form)) return XXH3_64bits(results.data(), results.size());
  std::uint64_t digest = 0;
  std::array<Bits, kBlockBytes / sizeof(Bits)> block{};
  for (std::size_t start = 0; start < results.size(); start += kBlockBytes) {
    const std::size_t size = std::min(kBlockBytes, results.size() - start);
    std::memcpy(block.data(), results.data() + start, size);
    std::transform(block.begin(), block.end(), block.begin(), without_payload);
    digest = XXH3_64bits_withSeed(block.data(), size, digest);
  }
  return digest;
}

std::string describe(const Form& form, const Comparison& comparison) {
  std::string outcome = "exact";
  if (comparison.mismatches != 0) {
    outcome = fmt::format("{} {}differ", comparison.mismatches,
                          comparison.counts_batches ? "batches " : "");
  }
  if (!comparison.error.empty()) outcome = "error: " + comparison.error;
  std::string text =
      fmt::format("{:<22} {:>10} inputs  {}\n", form.name, comparison.checked, outcome);
  const std::size_t shown = std::min(kSamplesShown, comparison.samples.size());
  const std::size_t width = 2 + 2 * form.bytes;
  for (std::size_t i = 0; i < shown; ++i) {
    const Mismatch& sample =
        comparison
            .samples[i * (comparison.samples.size() - 1) / std::max<std::size_t>(shown - 1, 1)];
    text += "    input";
    for (const Bits operand : sample.operands) text += fmt::format(" {:#0{}x}", operand, width);
    text += fmt::format(": card {:#0{}x}, profile {:#0{}x}\n", sample.card, width, sample.profile,
                        width);
  }
  return text;
}

}  // namespace ulpgate::calibrate
