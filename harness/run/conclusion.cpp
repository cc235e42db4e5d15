#include "harness/run/conclusion.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/run/sfu_replay.h"
#include "reference/number_text.h"

namespace ulpgate {
namespace {

std::vector<std::string> texts(std::span<const Format* const> formats, const Values& values) {
  std::vector<std::string> all;
  for (const Format* format : formats) all.push_back(exact_text(*format, values[all.size()]));
  return all;
}

std::vector<std::string> names(std::span<const Format* const> formats) {
  std::vector<std::string> all;
  for (const Format* format : formats) all.emplace_back(format->name);
  return all;
}

Witness witness_of(const Referee& referee, const Judged& judged) {
  const std::vector<const Format*> results = referee.subject().signature.result_formats();
  const Assessment& assessment = judged.assessment;
  const Point point = to_point(referee.arguments(), judged.inputs);
  const Clause* clause = clause_at(referee.bound(), point);
  const Tolerance tolerance = tolerance_at(referee.bound(), point);
  const std::string open =
      tolerance.unmeasured && tolerance.any_result ? "not judged at this input: " : "";
  return {.inputs = texts(referee.arguments(), judged.inputs),
          .got = texts(results, judged.got),
          .want = texts(results, assessment.want),
          .index = judged.index,
          .steps = assessment.steps,
          .ulp = assessment.ulp,
          .failed = assessment.failed,
          .expected = assessment.covered_by != 0,
          .wrong_special = std::string(name_of(assessment.special)),
          .bound = open + describe(clause != nullptr ? *clause : Clause{}),
          .source = clause != nullptr ? clause->source : "",
          .lanes = judged.lanes ? std::optional(*judged.lanes) : std::nullopt,
          .normwise = assessment.normwise,
          .unspecified = assessment.unspecified};
}

std::optional<double> bound_over(const Referee& referee, Interval interval) {
  const bool on_other_arguments = std::ranges::any_of(referee.bound(), [](const Clause& clause) {
    return clause.formula || std::ranges::any_of(clause.where, &Region::argument);
  });
  // The ends belong to the neighbouring bins too.
  const double inset = (interval.high - interval.low) * 0x1p-20;
  const std::optional<Tolerance> tolerance =
      tolerance_over(referee.bound(), {interval.low + inset}, {interval.high - inset});
  const bool straddles = clause_at(referee.bound(), {interval.low + inset}) !=
                         clause_at(referee.bound(), {interval.high - inset});
  if (on_other_arguments || straddles || referee.subject().normwise) return std::nullopt;
  const Tolerance least = tolerance.value_or(Tolerance{});
  const double bound = std::max(least.steps, least.ulp);
  if (bound == kInfinity || least.absolute > 0 || least.relative > 0) return std::nullopt;
  return bound;
}

void add_figures(const Referee& referee, const Tally& tally, CaseRecord& record) {
  const Tally::Counts& counts = tally.counts();
  record.checked = counts.checked;
  record.failed = counts.failed;
  record.wrong_special = counts.wrong_special;
  record.incorrectly_rounded = counts.checked - counts.steps[0];
  record.steps_histogram.assign(counts.steps.begin(), counts.steps.end());
  while (!record.steps_histogram.empty() && record.steps_histogram.back() == 0) {
    record.steps_histogram.pop_back();
  }
  for (std::size_t i = 0; i < kBins; ++i) {
    const Tally::Bin& bin = tally.bins()[i];
    if (bin.checked == 0) continue;
    const Interval interval = bin_interval(i, *referee.arguments()[0]);
    record.profile.push_back({static_cast<int>(i), interval.low, interval.high, bin.max_steps,
                              bin.ulp, bound_over(referee, interval), bin.digest, bin.failed,
                              bin.wrong_special});
    record.max_steps = std::max(record.max_steps, bin.max_steps);
    record.digest += bin.digest;
  }
  if (const auto& largest = tally.largest()) {
    record.max_ulp = tally.max_ulp();
    record.max_normwise = largest->assessment.normwise;
    record.worst = witness_of(referee, *largest);
  }
  if (!tally.failures().empty()) record.worst = witness_of(referee, tally.failures().front());
}

void weigh_unexpected_failures(const Job& job, Queue& queue, CaseRecord& record) {
  record.verdict = Verdict::fail;
  if (!record.nominal_sfu || job.referee.subject().group) return;
  for (const Judged& failure : job.tally.failures()) {
    if (failure.assessment.covered_by != 0) break;
    if (!sfu_explains(job.referee, *job.built.kernel, queue, failure.inputs)) {
      record.worst = witness_of(job.referee, failure);
      return;
    }
  }
  if (job.unexplained) {
    record.worst = witness_of(job.referee, *job.unexplained);
    return;
  }
  record.verdict = Verdict::inconclusive;
  record.reason =
      "the SFU profile is nominal, and the unit's documented tolerance explains the errors; "
      "a GPU or a measured profile would decide";
}

void weigh_expectations(const Job& job, const RunOptions& options, CaseRecord& record) {
  const bool is_whole = !options.range && !options.listed_inputs;
  for (std::size_t i = 0; i < job.referee.expectations().size(); ++i) {
    const Expectation& known = *job.referee.expectations()[i];
    // Mode literal has too few inputs to show a failure that was found in another.
    const bool has_inputs = job.mode != Mode::literal || known.modes.size() == 1;
    // A sweep fills a vector with neighbours, and so hides what one lane does to another.
    const bool has_lanes =
        known.widths.empty() || record.width == 1 || record.coverage != "exhaustive";
    const bool due = is_whole && has_inputs && has_lanes &&
                     (options.depth >= known.depth || record.coverage != "sampled");
    record.allowances.push_back(
        {known.origin, known.reason, job.tally.counts().expected[i], known.max_failed, due});
  }
  apply_allowances(record, options.shards == 1);
}

}  // namespace

CaseRecord conclude(const Job& job, const DeviceInfo& device, const RunOptions& options,
                    Queue* queue) {
  const Referee& referee = job.referee;
  const Case& subject = referee.subject();
  const std::optional<Binding>& binding = subject.binding(device.language);
  CaseRecord record{.id = subject.id,
                    .mode = std::string(name_of(job.mode)),
                    .width = binding ? binding->width : 1,
                    .callable = options.implementation ? options.implementation->symbol
                                : binding              ? binding->callable
                                                       : "",
                    .argument_formats = names(referee.arguments()),
                    .result_formats = names(subject.signature.result_formats()),
                    .bound = describe(referee.bound()),
                    .source = describe_sources(referee.bound()),
                    .coverage = std::string(job.plan.coverage()),
                    .nominal_sfu = job.built.kernel && job.built.kernel->uses_nominal_sfu()};
  const auto without_result = [&](Verdict verdict, const std::string& reason) {
    record.verdict = verdict;
    record.reason = reason;
    return record;
  };
  if (!job.built.error.empty()) return without_result(Verdict::error, job.built.error);
  if (!job.built.skipped.empty()) return without_result(Verdict::skip, job.built.skipped);
  if (subject.group && options.range) {
    return without_result(Verdict::skip, "its inputs are whole blocks of threads, not a range");
  }
  if (job.plan.chunk_count() == 0)
    return without_result(Verdict::skip, "none of its inputs is in the range");
  if (job.chunks.empty()) return without_result(Verdict::skip, std::string(kInOtherShards));

  add_figures(referee, job.tally, record);
  if (record.checked != job.planned || record.checked == 0) {
    return without_result(
        Verdict::error,
        fmt::format("{} results were checked, but {} were planned", record.checked, job.planned));
  }
  record.verdict = Verdict::pass;
  if (record.worst && record.worst->failed && !record.worst->expected) {
    try {
      weigh_unexpected_failures(job, *queue, record);
    } catch (const RunError& error) {
      return without_result(Verdict::error, error.what());
    }
  }
  weigh_expectations(job, options, record);
  return record;
}

}  // namespace ulpgate
