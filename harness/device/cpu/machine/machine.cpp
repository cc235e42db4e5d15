#include "harness/device/cpu/machine/machine.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfenv>
#include <compare>
#include <ctime>

#include "harness/device/cpu/machine/memory.h"
#include "harness/device/cpu/machine/rendezvous.h"
#include "harness/device/cpu/syntax/lexer.h"

namespace ulpgate::ptx {
namespace {

constexpr std::size_t kMaxCallDepth = 256;
constexpr std::size_t kMaxRegisterBytes = std::size_t{256} << 20;
constexpr u64 kStepsBetweenChecks = 1 << 14;

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// The caller's rounding mode and flush-to-zero setting must not reach the kernel.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
};

// Which path is further behind. Running that one first lets the others be caught up with.
std::strong_ordering progress(const Path& a, const Path& b) {
  return std::lexicographical_compare_three_way(a.frames.begin(), a.frames.end(), b.frames.begin(),
                                                b.frames.end(), [](const Frame& x, const Frame& y) {
                                                  return std::tie(x.routine, x.block, x.step) <=>
                                                         std::tie(y.routine, y.block, y.step);
                                                });
}

void go_to(Path& path, std::size_t successor) {
  Frame& frame = path.frames.back();
  frame.block = frame.current_block().successors[successor];
  frame.step = 0;
}

class Machine {
 public:
  Machine(const Executable& executable, const Dispatch& dispatch, Lanes::Pool& pool)
      : executable_(executable),
        dispatch_(dispatch),
        pool_(pool),
        arithmetic_(dispatch, batch_, pool),
        memory_(executable, dispatch, arithmetic_),
        rendezvous_(arithmetic_) {}

  void run_grid() {
    batch_.block_threads = dispatch_.block[0] * dispatch_.block[1] * dispatch_.block[2];
    batch_.block_lanes = align_up(batch_.block_threads, kWarpLanes);
    const unsigned most = executable_.cooperates ? 1 : kBatchLanes / batch_.block_lanes;
    auto& [x, y, z] = batch_.first_block;
    for (z = 0; z < dispatch_.grid[2]; ++z) {
      for (y = 0; y < dispatch_.grid[1]; ++y) {
        for (x = 0; x < dispatch_.grid[0]; x += batch_.blocks) {
          batch_.blocks = std::min(most, dispatch_.grid[0] - x);
          run_batch();
        }
      }
    }
  }

 private:
  using PathPointer = std::unique_ptr<Path>;

  PathPointer new_path() {
    if (spare_.empty()) return std::make_unique<Path>();
    PathPointer path = std::move(spare_.back());
    spare_.pop_back();
    return path;
  }

  void retire(PathPointer path) {
    path->registers.clear();
    path->frames.clear();
    spare_.push_back(std::move(path));
  }

  void run_batch() {
    alive_ = {};
    const unsigned block_warps = batch_.block_lanes / kWarpLanes;
    std::fill_n(alive_.words.begin(), batch_.blocks * block_warps, ~u32{0});
    for (unsigned block = 1; block <= batch_.blocks; ++block)
      alive_.words[block * block_warps - 1] >>= batch_.block_lanes - batch_.block_threads;
    if (executable_.cooperates) memory_.clear_shared();
    rendezvous_.reset();
    steps_ = 0;
    deadline_.reset();
    PathPointer first = new_path();
    first->set_lanes(alive_);
    enter(*first, executable_.routines[0], 0);
    ready_.push_back(std::move(first));
    while (!ready_.empty()) {
      run_path(take_next());
      if (ready_.empty() && !waiting_.empty()) wake();
      if (ready_.empty() && !waiting_.empty()) rendezvous_.fail_deadlock(alive_);
    }
  }

  // ready_ is sorted with the path that is furthest behind last. Now and then another one gets a
  // turn, because the one behind may be spinning until that one has stored something.
  PathPointer take_next() {
    if (steps_ >= kStepsBetweenChecks) {
      check_limits(ready_.back()->frames.back().current_block().steps.back().line);
      wake();
      favoured_ = ++turns_;
    }
    const std::size_t index = ready_.size() - 1 - std::exchange(favoured_, 0) % ready_.size();
    PathPointer path = std::move(ready_[index]);
    ready_.erase(ready_.begin() + static_cast<std::ptrdiff_t>(index));
    return path;
  }

  void check_limits(u32 line) {
    steps_ = 0;
    if (!deadline_) deadline_ = thread_seconds() + dispatch_.patience_seconds;
    if (thread_seconds() > *deadline_) {
      throw Fault{line, fmt::format("endless loop: a block is still running after {} s",
                                    dispatch_.patience_seconds)};
    }
    if (pool_.bytes() > kMaxRegisterBytes) fail_at(line, "too many registers are live at once");
  }

  void make_ready(PathPointer path) {
    auto place = ready_.end();
    for (; place != ready_.begin(); --place) {
      const std::strong_ordering order = progress(*place[-1], *path);
      if (order == std::strong_ordering::greater) break;
      if (order == std::strong_ordering::equal) {
        merge(*place[-1], *path);
        return retire(std::move(path));
      }
    }
    ready_.insert(place, std::move(path));
  }

  void merge(Path& into, const Path& other) {
    const auto blend = [&](std::size_t index) {
      into.registers[index] = arithmetic_.blend(other.lanes, other.registers[index],
                                                into.registers[index], into.warps | other.warps);
    };
    const Frame& frame = into.frames.back();
    const std::size_t maybe_live = frame.step == 0 ? frame.first_register : into.registers.size();
    for (std::size_t index = 0; index < maybe_live; ++index) blend(index);
    if (frame.step == 0) {
      for (const Ref ref : frame.current_block().live) blend(frame.first_register + ref);
    }
    into.set_lanes(into.lanes | other.lanes);
  }

  // Moves some, but not all, of the path's lanes to a new path.
  PathPointer split(Path& path, const LaneSet& lanes) {
    PathPointer part = new_path();
    part->frames = path.frames;
    part->registers = path.registers;
    part->set_lanes(lanes);
    path.set_lanes(path.lanes - lanes);
    return part;
  }

  void wake() {
    rendezvous_.resolve(alive_);
    for (PathPointer& path : waiting_) {
      const LaneSet released = rendezvous_.release(path->lanes);
      if (released.empty()) continue;
      PathPointer going =
          released.words == path->lanes.words ? std::move(path) : split(*path, released);
      const Step& step = going->frames.back().current_step();
      if (step.result != kNoRef) going->reg(step.result) = rendezvous_.result(*going, step.width);
      ++going->frames.back().step;
      make_ready(std::move(going));
    }
    std::erase(waiting_, nullptr);
  }

  void enter(Path& path, const Routine& routine, u32 line) {
    const u64 base =
        path.frames.empty() ? 0 : align_up(path.frames.back().local_end(), routine.frame_alignment);
    if (path.frames.size() == kMaxCallDepth || base + routine.frame_bytes > kMaxLocalBytes) {
      fail_at(line, "runaway recursion: over 256 nested calls, or 64 KiB of stack");
    }
    memory_.reserve_local(base + routine.frame_bytes);
    path.frames.push_back({&routine, 0, 0, static_cast<u32>(path.registers.size()), base});
    path.registers.resize(path.registers.size() + routine.registers);
  }

  void copy_slots(const Step& call, const Path& path, const std::vector<FrameSlot>& from,
                  u64 from_base, const std::vector<FrameSlot>& to, u64 to_base) {
    if (from.size() != to.size())
      fail_at(call.line, "the call does not fit the function's signature");
    for (std::size_t i = 0; i < from.size(); ++i) {
      if (align_up(from[i].bytes, 4) != align_up(to[i].bytes, 4))
        fail_at(call.line, "the call does not fit the function's signature");
      memory_.copy_local(from_base + from[i].offset, to_base + to[i].offset, to[i].bytes, path);
    }
  }

  // Lanes that call other functions than the first lane does stay behind, and come here again.
  void call(const Step& step, Path& path) {
    const Value& targets = arithmetic_.expanded(path, step.sources[0]);
    const u64 target = targets.at(path.first_lane());
    if (!arithmetic_.agrees(targets, path)) {
      LaneSet others;
      path.lanes.for_each([&](unsigned lane) {
        if (targets.at(lane) != target) others.insert(lane);
      });
      make_ready(split(path, others));
    }
    const u64 index = target - kFunctionWindow;
    if (index == 0 || index >= executable_.routines.size())
      fail_at(step.line, "a call to an address that is no function's");
    const Routine& routine = executable_.routines[index];
    if (routine.blocks.empty())
      fail_at(step.line, "a call to {}, which the module does not define", routine.name);
    count_instructions(path);
    const u64 caller_base = path.frames.back().local_base;
    enter(path, routine, step.line);
    copy_slots(step, path, step.detail->arguments, caller_base, routine.parameters,
               path.frames.back().local_base);
  }

  void leave(Path& path) {
    const Frame callee = path.frames.back();
    path.frames.pop_back();
    path.registers.resize(callee.first_register);
    const Step& call = path.frames.back().current_step();
    copy_slots(call, path, callee.routine->results, callee.local_base, call.detail->results,
               path.frames.back().local_base);
    go_to(path, 0);
  }

  void branch(const Step& step, Path& path) {
    const Value& condition = path[step.sources[0]];
    if (condition.is_uniform()) return go_to(path, condition.base != 0 ? 0 : 1);
    const LaneSet taken = path.lanes & *condition.lanes.as<LaneSet>();
    if (taken.empty()) return go_to(path, 1);
    if (taken.words != path.lanes.words) {
      PathPointer rest = split(path, path.lanes - taken);
      go_to(*rest, 1);
      make_ready(std::move(rest));
    }
    go_to(path, 0);
  }

  void count_instructions(const Path& path) const {
    if (dispatch_.instruction_count == nullptr) return;
    *dispatch_.instruction_count +=
        u64{path.frames.back().current_block().instructions} * path.lanes.size();
  }

  // Runs up to the step that ends the block, or to a sync, and returns that step.
  const Step& run_straight(Path& path) {
    Frame& frame = path.frames.back();
    Value* const registers = path.registers.data() + frame.first_register;
    const Step* const first = frame.current_block().steps.data();
    const Step* step = first + frame.step;
    for (; step->action < Action::sync; ++step) {
      if (step->action == Action::store) {
        memory_.store(*step, path);
      } else if (step->action == Action::skip) {
        const Value& condition = path[step->sources[0]];
        if (condition.is_uniform() && (condition.base != 0) != step->inverted) step += step->offset;
      } else {
        registers[step->result].take(evaluate(*step, path));
      }
    }
    steps_ += step - first - frame.step + 1;
    frame.step = step - first;
    return *step;
  }

  Value evaluate(const Step& step, Path& path) {
    switch (step.action) {
      case Action::loop:
        return arithmetic_.loop(step, path);
      case Action::logic:
        return arithmetic_.logic(step, path);
      case Action::compare:
        return arithmetic_.compare(step, path);
      case Action::select:
        return arithmetic_.select(step, path);
      case Action::lanewise:
        return arithmetic_.lanewise(step, path);
      case Action::scalar:
        return arithmetic_.scalar(step, path);
      case Action::approximate:
        return arithmetic_.approximate(step, path);
      case Action::special:
        return arithmetic_.special(step, path);
      case Action::frame_address:
        return Value::uniform(path.frames.back().local_base + step.offset, Width::wide);
      case Action::sync_predicate:
        return rendezvous_.predicate(path);
      case Action::load:
        return memory_.load(step, path);
      case Action::atomic:
        return memory_.atomic(step, path);
      default:
        return path[step.sources[0]];
    }
  }

  void run_path(PathPointer path) {
    do {
      const Step& step = run_straight(*path);
      if (step.action == Action::sync) {
        rendezvous_.arrive(step, *path);
        waiting_.push_back(std::move(path));
        return wake();
      }
      if (step.action != Action::call) count_instructions(*path);
      switch (step.action) {
        case Action::jump:
          go_to(*path, 0);
          break;
        case Action::branch:
          branch(step, *path);
          break;
        case Action::call:
          call(step, *path);
          break;
        case Action::leave:
          leave(*path);
          break;
        case Action::trap:
          throw Fault{step.line, step.detail->text};
        default:
          alive_ = alive_ - path->lanes;
          return retire(std::move(path));
      }
    } while (ready_.empty() && steps_ < kStepsBetweenChecks);
    make_ready(std::move(path));
  }

  const Executable& executable_;
  const Dispatch& dispatch_;
  const Lanes::Pool& pool_;
  Batch batch_;
  Arithmetic arithmetic_;
  Memory memory_;
  Rendezvous rendezvous_;
  LaneSet alive_;
  std::vector<PathPointer> ready_;
  std::vector<PathPointer> waiting_;
  std::vector<PathPointer> spare_;
  u64 steps_ = 0;  // Since the limits were last checked.
  std::size_t turns_ = 0;
  std::size_t favoured_ = 0;
  std::optional<double> deadline_;
};

}  // namespace

void execute(const Executable& executable, const Dispatch& dispatch) {
  thread_local Lanes::Pool pool;
  if (pool.bytes() > kMaxRegisterBytes / 8) pool = {};
  const DefaultFloatEnvironment environment;
  std::make_unique<Machine>(executable, dispatch, pool)->run_grid();
}

}  // namespace ulpgate::ptx
