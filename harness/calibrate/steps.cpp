#include "harness/calibrate/steps.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "harness/calibrate/fit.h"
#include "harness/calibrate/storage.h"

namespace ulpgate::calibrate {
namespace {

void refuse_to_overwrite(const Folder& folder, std::string_view what) {
  throw UsageError(fmt::format("{} already holds a {}: name another folder, or pass --overwrite",
                               folder.path(), what));
}

void record_step(const Folder& folder, Card& card, std::ostream& out) {
  out << "Recording " << card.identity().name << std::endl;
  const std::size_t bytes = folder.save(record(card));
  out << fmt::format("Wrote {:.1f} MiB to {}\n", static_cast<double>(bytes) / (1 << 20),
                     folder.path());
}

Status fit_step(const Folder& folder, std::ostream& out) {
  const Recording recording = folder.load_recording();
  out << "Fitting the recording of " << recording.card.name << std::endl;
  const Fit result = fit(recording);
  std::uint64_t checked = 0;
  for (std::size_t i = 0; i < result.comparisons.size(); ++i) {
    checked += result.comparisons[i].checked;
    if (result.comparisons[i].mismatches != 0)
      out << describe(all_forms()[i], result.comparisons[i]);
  }
  folder.save(result.profile);
  out << fmt::format("Wrote {}: it differs from {} of {} recorded results\n", folder.profile_path(),
                     result.mismatches(), checked);
  return result.mismatches() == 0 ? Status::conforms : Status::fails;
}

// Without a card, this is a replay.
Status verify_step(const Options& options, const Folder& folder, const sfu::Profile& candidate,
                   Card* card, std::ostream& out) {
  const auto progress = [&](const FormCheck& check) {
    out << describe(*check.form, check.comparison) << std::flush;
  };
  Verification verification;
  if (card != nullptr) {
    out << "Verifying against " << card->identity().name << std::endl;
    verification = verify(*card, candidate, options.input_bits, progress);
    folder.save(verification);
  } else {
    const Verification earlier = folder.load_verification();
    out << "Replaying the verification against " << earlier.card.name << std::endl;
    verification = replay(earlier, candidate, progress);
  }
  const sfu::Profile profile = certified(candidate, verification);
  out << fmt::format("The profile is {}: {}\n", is_measured(profile) ? "measured" : "not measured",
                     profile.verification);
  // A profile from elsewhere must not replace the one that was fitted here.
  if (options.profile.empty()) {
    folder.save(profile);
    out << "Wrote " << folder.profile_path() << '\n';
  }
  if (verification.has_errors()) return Status::could_not_run;
  return verification.is_exact() ? Status::conforms : Status::fails;
}

}  // namespace

Status run_steps(const Options& options, const std::function<Card&()>& open_card,
                 std::ostream& out) {
  const auto runs = [&](Step step) { return options.step == step || options.step == Step::all; };
  const Folder folder(options.folder);
  const auto load_candidate = [&] {
    return sfu::load_profile(options.profile.empty() ? folder.profile_path() : options.profile);
  };
  if (!options.profile.empty() && options.step != Step::verify && options.step != Step::replay) {
    throw UsageError("--profile is only for the steps verify and replay");
  }
  if (options.step == Step::fit) return fit_step(folder, out);
  if (options.step == Step::replay)
    return verify_step(options, folder, *load_candidate(), nullptr, out);

  if (!options.overwrite) {
    if (runs(Step::record) && folder.has_recording()) refuse_to_overwrite(folder, "recording");
    if (runs(Step::verify) && folder.has_verification())
      refuse_to_overwrite(folder, "verification");
  }
  if (options.step == Step::verify) load_candidate();  // Fails before the card is opened.
  folder.prepare();
  Card& card = open_card();
  if (runs(Step::record)) record_step(folder, card, out);
  if (options.step == Step::record) return Status::conforms;
  // An inexact fit is verified too: the digests let a corrected one be checked without the card.
  const Status fitted = runs(Step::fit) ? fit_step(folder, out) : Status::conforms;
  return std::max(fitted, verify_step(options, folder, *load_candidate(), &card, out));
}

}  // namespace ulpgate::calibrate
