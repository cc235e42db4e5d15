#include "reports/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "reference/mode.h"
#include "reference/number_text.h"

namespace ulpgate {
namespace {

std::string field(std::string_view name, std::string_view value) {
  return fmt::format("  {:<8}{}\n", name, value);
}

std::string three_forms(const Format& format, const std::string& exact) {
  if (&format == &kBool && exact != "0" && exact != "1") return exact + " (neither true nor false)";
  const Bits bits = parse_value(format, exact);
  const bool has_hex_form = format.is_floating() && format.is_finite(bits);
  return fmt::format("{:<25} {:<25} {}", decimal_text(format, bits), has_hex_form ? exact : "",
                     bits_text(format, bits));
}

// A record need not name its formats; then the stored text is all there is to show.
std::string value_fields(std::string_view name, const std::vector<std::string>& values,
                         const std::vector<std::string>& formats) {
  std::string text;
  for (std::size_t i = 0; i < values.size(); ++i) {
    text +=
        field(values.size() == 1 ? std::string(name) : fmt::format("{} {}", name, i + 1),
              i < formats.size() ? three_forms(format_named(formats[i]), values[i]) : values[i]);
  }
  return text;
}

std::string lane_rows(const LaneTable& table) {
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const std::vector<std::string>& row : table) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) line += fmt::format("  {:>{}}", row[i], widths[i]);
    text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

void append_if(std::string& text, std::string_view before, const std::string& value) {
  if (!value.empty()) text.append(before).append(value);
}

bool is_default_mode(std::string_view mode) { return mode == name_of(Mode::standard); }

}  // namespace

Status status_of(Verdict verdict) {
  if (verdict == Verdict::error) return Status::could_not_run;
  return verdict == Verdict::fail || verdict == Verdict::xpass ? Status::fails : Status::conforms;
}

Status status_of(std::span<const CaseRecord> cases) {
  Status status = Status::conforms;
  bool ran = false;
  for (const CaseRecord& record : cases) {
    status = std::max(status, status_of(record.verdict));
    // A shard may be left without work; the merged record shows whether anything ran.
    ran = ran || record.verdict != Verdict::skip || record.reason == kInOtherShards;
  }
  return ran ? status : Status::could_not_run;
}

std::string_view headline(Status status) {
  constexpr std::array<std::string_view, 4> kWords{"PASS", "FAIL", "INCOMPARABLE", "ERROR"};
  return kWords[static_cast<std::size_t>(status)];
}

std::string count_verdicts(std::span<const CaseRecord> cases) {
  std::vector<std::string> parts;
  for (int i = 0; i <= static_cast<int>(Verdict::error); ++i) {
    const auto verdict = static_cast<Verdict>(i);
    const auto count = std::ranges::count(cases, verdict, &CaseRecord::verdict);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  }
  return parts.empty() ? "no cases" : fmt::format("{}", fmt::join(parts, ", "));
}

std::string describe_device(const Environment& environment) {
  std::string text = environment.device;
  if (!environment.device_name.empty()) text += " (" + environment.device_name + ")";
  append_if(text, ", ", environment.architecture);
  append_if(text, ", ", environment.toolchain);
  // An OpenCL driver is its own toolchain.
  if (!environment.device.starts_with("opencl")) append_if(text, ", driver ", environment.driver);
  append_if(text, ", ", environment.code_path);
  append_if(text, ", SFU profile ", environment.sfu_profile);
  return text;
}

std::string describe_settings(const Environment& environment) {
  std::string text = environment.inputs.empty()
                         ? fmt::format("depth {}, seed {}", environment.depth, environment.seed)
                         : "listed inputs";
  append_if(text, ", range ", environment.range);
  append_if(text, ", implementation ", environment.implementation);
  append_if(text, ", stated bound ", environment.bound);
  if (environment.shards > 1) {
    text += fmt::format(", shard {}/{}", environment.shard, environment.shards);
  }
  return text;
}

std::string label(std::string_view id, std::string_view mode, unsigned width) {
  std::vector<std::string> notes;
  if (!is_default_mode(mode)) notes.emplace_back(mode);
  if (width != 1) notes.push_back(fmt::format("width {}", width));
  return notes.empty() ? std::string(id) : fmt::format("{} [{}]", id, fmt::join(notes, ", "));
}

std::string label(const CaseRecord& record) { return label(record.id, record.mode, record.width); }

std::string ulp_text(double ulp) {
  return ulp < 1e4 ? fmt::format("{:.4f}", ulp) : fmt::format("{:.3e}", ulp);
}

std::string count_text(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_outcome(const CaseRecord& record) {
  std::string text;
  if (record.verdict == Verdict::xpass) text = "an expected failure did not happen";
  if (record.failed > 0) {
    text = fmt::format("{} of {} failed", record.failed, count_text(record.checked, "input"));
    const bool by_bits = record.worst && record.worst->wrong_special == "bits";
    if (record.wrong_special > 0 && !by_bits) {
      text += fmt::format(", {} by a wrong special value", record.wrong_special);
    }
  }
  append_if(text, text.empty() ? "" : ": ", record.reason);
  return text;
}

std::string describe_witness(const Environment& environment, const CaseRecord& record,
                             const Witness& witness) {
  std::string text =
      value_fields(witness.lanes ? "block" : "input", witness.inputs, record.argument_formats) +
      value_fields("got", witness.got, record.result_formats);
  if (witness.unspecified && !witness.failed) {
    text += field("want", "not judged: the specification leaves this result, or part of it, open");
  } else {
    text += value_fields("want", witness.want, record.result_formats);
  }
  text += field("error", witness.wrong_special.empty()
                             ? fmt::format("{}, {} ulp", count_text(witness.steps, "step"),
                                           ulp_text(witness.ulp))
                             : "wrong " + witness.wrong_special);
  if (witness.normwise && witness.wrong_special.empty()) {
    text += field("", ulp_text(*witness.normwise) + " ulp normwise");
  }
  const bool has_clause = !witness.bound.empty();
  text += field("bound", has_clause ? witness.bound : record.bound);
  text += field("source", has_clause ? witness.source : record.source);
  if (witness.lanes) text += lane_rows(*witness.lanes);
  text += field("replay", replay_command(environment, record, witness));
  if (record.width > 1 && witness.failed && record.checked > record.width) {
    text += field("", "If that passes, the failure depends on the vector's other lanes.");
  }
  return text;
}

std::string describe_worst(const Environment& environment, const CaseRecord& record) {
  return record.worst ? describe_witness(environment, record, *record.worst) : "";
}

std::string replay_command(const Environment& environment, const CaseRecord& record,
                           const Witness& witness) {
  std::string command = "ulpgate eval";
  const auto add = [&](const std::vector<std::string>& words) {
    for (const std::string& word : words) command.append(" ").append(shell_quote(word));
  };
  add({record.id});
  add(witness.inputs);
  add(environment.device_options.empty() ? std::vector<std::string>{"--device", environment.device}
                                         : environment.device_options);
  if (!is_default_mode(record.mode)) add({"--mode", record.mode});
  if (environment.device == "opencl") add({"--width", std::to_string(record.width)});
  if (!environment.implementation.empty()) add({"--impl", environment.implementation});
  if (!environment.bound.empty()) add({"--bound", environment.bound});
  return command;
}

std::string shell_quote(std::string_view word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+.,/:@").find(c) != std::string_view::npos;
  });
  if (plain) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string{c};
  return quoted + "'";
}

}  // namespace ulpgate
