#include "harness/bench/loop_kernel.h"

#include <fmt/format.h>

#include "harness/bench/dialect.h"
#include "harness/bench/workloads.h"
#include "suites/group.h"

namespace ulpgate {
namespace {

class LoopWriter {
 public:
  LoopWriter(const TimedCall& call, const Dialect& dialect, const std::string& callable)
      : call_(call), dialect_(dialect), callable_(callable) {
    for (const Format* format : call.scalars) {
      arguments_.push_back(
          {fmt::format("ulpgate_argument_{}", arguments_.size()), dialect.argument_bits(*format)});
    }
    for (const Format* format : call.signature.result_formats()) {
      results_.push_back(
          {fmt::format("ulpgate_scalar_{}", results_.size()), dialect.result_bits(*format)});
    }
  }

  std::string body() const {
    std::string text;
    for (const Pace pace : {Pace::throughput, Pace::latency}) {
      text += loop(pace, false) + loop(pace, true);
    }
    return text;
  }

 private:
  Word link(unsigned chain) const { return {fmt::format("link_{}", chain), results_[0].bits}; }

  // Every bit of the word matters to the value, and every bit of the value may vary.
  std::string resized(const Word& word, std::size_t bits) const {
    const std::string whole = dialect_.converted(word.name, bits);
    std::string value = whole;
    for (std::size_t shift = bits; shift < word.bits; shift += bits) {
      value += " ^ " + dialect_.converted(fmt::format("{} >> {}", word.name, shift), bits);
    }
    for (std::size_t shift = word.bits; shift < bits; shift += word.bits) {
      value += fmt::format(" | {} << {}", whole, shift);
    }
    return "(" + value + ")";
  }

  std::string loop(Pace pace, bool empty) const {
    const unsigned chains = pace == Pace::throughput ? kCallsPerTrip : 1;
    std::string before;
    std::string steps;
    std::vector<std::string> links;
    for (unsigned number = 0; number < kCallsPerTrip; ++number) {
      before += fmt::format("    const {0} zero_{1} = ({0})control[{2}];\n", dialect_.type(64),
                            number, 2 + number);
      steps += "      {\n" + step(number, number % chains, empty) + "      }\n";
    }
    for (unsigned chain = 0; chain < chains; ++chain) {
      for (std::size_t i = 0; i < call_.loaded; ++i) {
        before += fmt::format("    const {} input_{}_{} = {};\n", dialect_.type(arguments_[i].bits),
                              chain, i, dialect_.load(i, chain * kWorkloadInputs / kCallsPerTrip));
      }
      const Word word = link(chain);
      before += fmt::format("    {} {} = {};\n", dialect_.type(word.bits), word.name,
                            dialect_.converted("zero_0", word.bits));
      links.push_back(dialect_.converted(word.name, 64));
    }
    return fmt::format(
        "  if (control[0] == {}) {{\n{}"
        "#pragma unroll 1\n"
        "    for (unsigned trips = control[1]; trips != 0; --trips) {{\n{}    }}\n"
        "    {}\n  }}\n",
        loop_number(pace, empty), before, steps,
        dialect_.store(fmt::to_string(fmt::join(links, " + "))));
  }

  // Each argument hangs on the one before, so that an empty loop has to work out all of them too.
  // Each step has its own zero, so that an assembler cannot fuse an empty loop's steps.
  std::string step(unsigned number, unsigned chain, bool empty) const {
    std::string text;
    Word last = link(chain);
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      const Word& word = arguments_[i];
      const std::string type = dialect_.type(word.bits);
      const std::string value =
          i >= call_.loaded
              ? fmt::format("({})({:#x})", type, call_.constants[i])
              : fmt::format("input_{}_{} ^ ({} & {})", chain, i, resized(last, word.bits),
                            dialect_.converted(fmt::format("zero_{}", number), word.bits));
      text += fmt::format("        const {} {} = {};\n", type, word.name, value);
      if (i < call_.loaded) last = word;
    }
    text += empty ? dialect_.stand_in(last, arguments_, results_)
                  : dialect_.call(callable_, arguments_, results_);
    std::vector<std::string> terms;
    if (call_.loaded == 0) terms.push_back(last.name);
    for (const Word& result : results_) terms.push_back(resized(result, results_[0].bits));
    return text + fmt::format("        {} = {};\n", link(chain).name, fmt::join(terms, " + "));
  }

  const TimedCall& call_;
  const Dialect& dialect_;
  const std::string& callable_;
  std::vector<Word> arguments_;
  std::vector<Word> results_;
};

}  // namespace

std::optional<TimedCall> timed_call(const Case& subject, Language language, Mode mode,
                                    const Values& example) {
  if (subject.group && !subject.group->converged) return std::nullopt;
  TimedCall call{.language = language,
                 .width = subject.binding(language).value().width,
                 .signature = callable_signature(subject),
                 .constants = example};
  const std::vector<Type>& arguments = call.signature.arguments;
  call.expressions =
      subject.group ? subject.group->converged.value() : std::vector<std::string>(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!call.expressions[i].empty()) continue;
    call.scalars.insert(call.scalars.end(), arguments[i].scalars, arguments[i].format);
    if (mode != Mode::literal || call.loaded == 0) call.loaded = call.scalars.size();
  }
  return call;
}

std::string loop_kernel(const std::string& name, const TimedCall& call,
                        const std::string& callable) {
  const auto dialect = call.language == Language::cuda ? cuda_dialect(call) : opencl_dialect(call);
  return dialect->kernel(name, LoopWriter(call, *dialect, callable).body());
}

}  // namespace ulpgate
