#include "harness/device/cpu/machine/arithmetic.h"

#include <algorithm>
#include <cfenv>

#include "harness/device/cpu/syntax/lexer.h"

namespace ulpgate::ptx {
namespace {

using Shape = Value::Shape;

// The most general shape among the step's sources.
Shape shape_of_sources(const Step& step, const Path& path) {
  Shape shape = Shape::uniform;
  for (const Ref ref : step.sources) shape = std::max(shape, path[ref].shape);
  return shape;
}

Value affine(u64 base, u64 thread_step, u64 block_step, Width width) {
  const u64 mask = low_mask(width == Width::wide ? 64 : 32);
  const Shape shape = ((thread_step | block_step) & mask) == 0 ? Shape::uniform : Shape::affine;
  return {shape, width, base & mask, thread_step & mask, block_step & mask};
}

Value scaled(const Value& value, u64 factor, Width width) {
  return affine(value.base * factor, value.thread_step * factor, value.block_step * factor, width);
}

Value sum(const Value& a, const Value& b, Width width) {
  return affine(a.base + b.base, a.thread_step + b.thread_step, a.block_step + b.block_step, width);
}

Value affine_result(const Step& step, const Path& path) {
  const Value& a = path[step.sources[0]];
  if (step.sources.size() == 1) return scaled(a, 1, step.width);
  const Value& b = path[step.sources[1]];
  if (step.loop == Loop::add) return sum(a, b, step.width);
  if (step.loop == Loop::subtract) return sum(a, scaled(b, ~u64{0}, step.width), step.width);
  if (step.loop == Loop::shift_left) return scaled(a, u64{1} << b.base, step.width);
  const Value product =
      a.is_uniform() ? scaled(b, a.base, step.width) : scaled(a, b.base, step.width);
  return sum(product, step.sources.size() == 3 ? path[step.sources[2]] : Value(), step.width);
}

// Eight bytes of a uniform value's lanes.
u64 repeated(const Value& value) {
  return value.width == Width::wide ? value.base
                                    : static_cast<u32>(value.base) * ((u64{1} << 32) + 1);
}

LaneSet lanes_where(const Value& predicate) {
  if (!predicate.is_uniform()) return *predicate.lanes.as<LaneSet>();
  LaneSet set;
  set.words.fill(static_cast<u32>(predicate.base));
  return set;
}

template <class T>
void fill_affine(const Value& value, const Batch& batch) {
  T* out = value.lanes.as<T>();
  const std::size_t block_lanes = batch.block_lanes;
  const auto step = static_cast<T>(value.thread_step);
  for (unsigned block = 0; block < batch.blocks; ++block, out += block_lanes) {
    auto next = static_cast<T>(value.base + block * value.block_step);
    for (std::size_t thread = 0; thread < block_lanes; ++thread, next += step) out[thread] = next;
  }
}

// Signs, exponents and quadrants are often the same in all the lanes of a sweep.
bool often_uniform(const Step& step, const Path& path) {
  if (step.wide || (step.loop != Loop::shift_right_unsigned && step.loop != Loop::bit_and))
    return false;
  const u64 operand = path[step.sources[1]].base;
  return step.loop == Loop::bit_and ? operand != 0 && (operand & 0xfffff) == 0 : operand >= 20;
}

}  // namespace

void Arithmetic::expand(Value& value) {
  if (value.shape != Shape::affine || value.lanes) return;
  value.lanes = pool_.take();
  if (value.width == Width::wide) {
    fill_affine<u64>(value, batch_);
  } else {
    fill_affine<u32>(value, batch_);
  }
}

Value Arithmetic::with_lanes(const Value& value, u32 warps) {
  Value copy = value;
  expand(copy);
  if (!copy.is_uniform()) return copy;
  copy = fresh(value.width == Width::none ? Width::wide : value.width);
  for_each_run(warps, [&](std::size_t first, std::size_t count) {
    broadcast_(repeated(value), copy.lanes.data() + first * copy.lane_bytes(),
               count * copy.lane_bytes());
  });
  return copy;
}

inline LoopSource Arithmetic::source(const Value& value, unsigned index) {
  if (!value.is_uniform()) return {value.lanes.data(), kWarpLanes * value.lane_bytes()};
  broadcast_(repeated(value), warp_[index], sizeof warp_[index]);
  return {warp_[index], 0};
}

inline void Arithmetic::gather_sources(const Step& step, Path& path, LoopCall& call) {
  call.source_count = step.sources.size();
  for (unsigned i = 0; i < call.source_count; ++i)
    call.sources[i] = source(expanded(path, step.sources[i]), i);
}

inline void Arithmetic::run(const Step& step, const LoopCall& call) const {
  const LoopFunction function = loops_[static_cast<std::size_t>(step.loop)][step.wide];
  if (step.rounding == Rounding::nearest) return function(call);
  constexpr int kModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(kModes[static_cast<std::size_t>(step.rounding)]);
  function(call);
  std::fesetround(FE_TONEAREST);
}

u64 Arithmetic::greatest(const Value& value) const {
  return value.base + value.thread_step * (batch_.block_lanes - 1) +
         value.block_step * (batch_.blocks - 1);
}

// Whether every lane is below 2^31, so that it reads the same as signed, unsigned, narrow or wide.
bool Arithmetic::is_small(const Value& value) const {
  return (value.base | value.thread_step | value.block_step | greatest(value)) >> 31 == 0;
}

bool Arithmetic::is_evenly_spaced(const Value& value) const {
  return !value.is_varying() && (value.width == Width::wide || is_small(value)) &&
         (batch_.blocks == 1 || value.block_step == value.thread_step * batch_.block_lanes);
}

// No source is varying.
inline bool Arithmetic::stays_affine(const Step& step, const Path& path) const {
  const Value& a = path[step.sources.front()];
  const Value& b = path[step.sources[step.sources.size() > 1 ? 1 : 0]];
  switch (step.loop) {
    case Loop::add:
    case Loop::subtract:
    case Loop::low_half:
      return true;
    case Loop::multiply:
      return a.is_uniform() || b.is_uniform();
    case Loop::multiply_wide_unsigned:
    case Loop::multiply_wide_signed:
      return (a.is_uniform() || b.is_uniform()) && is_small(a) && is_small(b);
    case Loop::shift_left:
      return b.is_uniform() && b.base < 64;
    case Loop::zero_extend:
    case Loop::sign_extend:
      return is_small(a);
    default:
      return false;
  }
}

std::optional<bool> Arithmetic::affine_comparison(const Step& step, const Path& path) const {
  const Value& a = path[step.sources[0]];
  const Value& b = path[step.sources[1]];
  if (step.loop == Loop::equal && a.is_uniform() && b.is_uniform())
    return repeated(a) == repeated(b);
  if (step.loop != Loop::less_unsigned && step.loop != Loop::less_signed) return std::nullopt;
  if (!is_small(a) || !is_small(b)) return std::nullopt;
  if (greatest(a) < b.base) return true;
  if (a.base >= greatest(b)) return false;
  return std::nullopt;
}

bool Arithmetic::agrees(const Value& value, const Path& path) {
  if (value.is_uniform()) return true;
  const u64 first = value.at(path.first_lane());
  if (first != value.at(path.last_lane())) return false;
  LaneSet same;
  LoopCall call;
  call.out = reinterpret_cast<std::byte*>(&same);
  call.warps = path.warps;
  call.sources[0] = source(value, 0);
  call.sources[1] = source(Value::uniform(first, value.width), 1);
  loops_[static_cast<std::size_t>(Loop::equal)][value.width == Width::wide](call);
  return (path.lanes - same).empty();
}

inline Value Arithmetic::loop_over_lanes(const Step& step, const Path& path, LoopCall& call) {
  Value result = fresh(step.width);
  call.out = result.lanes.data();
  call.warps = path.warps;
  run(step, call);
  if (often_uniform(step, path) && agrees(result, path))
    result = Value::uniform(result.at(path.first_lane()), step.width);
  return result;
}

Value Arithmetic::loop(const Step& step, Path& path) {
  const Shape shape = shape_of_sources(step, path);
  if (shape != Shape::varying && stays_affine(step, path)) return affine_result(step, path);
  LoopCall call;
  gather_sources(step, path, call);
  if (shape != Shape::uniform) return loop_over_lanes(step, path, call);
  call.out = warp_[kMaxLoopSources];
  call.warps = 1;
  run(step, call);
  u64 bits = 0;
  std::memcpy(&bits, call.out, sizeof bits);
  return Value::uniform(step.width == Width::wide ? bits : static_cast<u32>(bits), step.width);
}

Value Arithmetic::predicate(const LaneSet& holds, const Path& path) {
  u32 some = 0;
  u32 missing = 0;
  for (unsigned warp = 0; warp < kBatchWarps; ++warp) {
    some |= path.lanes.words[warp] & holds.words[warp];
    missing |= path.lanes.words[warp] & ~holds.words[warp];
  }
  if (some == 0 || missing == 0) return Value::truth(some != 0);
  Value result = fresh(Width::predicate);
  *result.lanes.as<LaneSet>() = holds;
  return result;
}

Value Arithmetic::logic(const Step& step, const Path& path) {
  static_assert(kBatchWarps == kWarpLanes, "a predicate's words must fill one warp");
  LaneSet holds;
  LoopCall call;
  call.out = reinterpret_cast<std::byte*>(&holds);
  call.warps = 1;
  for (unsigned i = 0; i < 2; ++i) call.sources[i] = source(path[step.sources[i]], i);
  run(step, call);
  return predicate(holds, path);
}

Value Arithmetic::compare(const Step& step, Path& path) {
  const Shape shape = shape_of_sources(step, path);
  if (shape != Shape::varying) {
    if (const std::optional<bool> holds = affine_comparison(step, path))
      return Value::truth(*holds != step.inverted);
  }
  LaneSet holds;
  LoopCall call;
  gather_sources(step, path, call);
  call.out = reinterpret_cast<std::byte*>(&holds);
  call.warps = shape == Shape::uniform ? 1 : path.warps;
  run(step, call);
  if (shape == Shape::uniform) return Value::truth(holds.contains(0) != step.inverted);
  return predicate(step.inverted ? path.lanes - holds : holds, path);
}

Value Arithmetic::select(const Step& step, Path& path) {
  const Value& condition = path[step.sources[2]];
  if (condition.is_uniform()) return path[step.sources[condition.base != 0 ? 0 : 1]];
  return blend(*condition.lanes.as<LaneSet>(), path[step.sources[0]], path[step.sources[1]],
               path.warps);
}

Value Arithmetic::blend(const LaneSet& which, const Value& yes, const Value& no, u32 warps) {
  // A register that one side never set may hold anything there.
  if (no.width == Width::none) return yes;
  if (yes.width != no.width) return no;
  if (yes.shape == no.shape &&
      (yes.is_varying() ? yes.lanes == no.lanes
                        : yes.base == no.base && yes.thread_step == no.thread_step &&
                              yes.block_step == no.block_step)) {
    return yes;
  }
  Value result = fresh(yes.width);
  if (yes.width == Width::predicate) {
    *result.lanes.as<LaneSet>() = (lanes_where(yes) & which) | (lanes_where(no) - which);
    return result;
  }
  Value sides[] = {yes, no};
  LoopCall call;
  call.out = result.lanes.data();
  call.warps = warps;
  for (unsigned i = 0; i < 2; ++i) {
    expand(sides[i]);
    call.sources[i] = source(sides[i], i);
  }
  call.sources[2] = {reinterpret_cast<const std::byte*>(&which), 0};
  loops_[static_cast<std::size_t>(Loop::select)][yes.width == Width::wide](call);
  return result;
}

bool Arithmetic::sources_agree(const Step& step, Path& path) {
  return std::ranges::all_of(step.sources, [&](Ref ref) {
    const Value& value = expanded(path, ref);
    return value.is_uniform() || (value.width != Width::predicate && agrees(value, path));
  });
}

Value Arithmetic::lanewise(const Step& step, Path& path) {
  const std::size_t sources = step.sources.size();
  LaneColumns in{};
  if (sources_agree(step, path)) {
    std::array<u32, std::tuple_size_v<LaneColumns>> lane{};
    for (std::size_t i = 0; i < sources; ++i) {
      lane[i] = path[step.sources[i]].at(path.first_lane());
      in[i] = &lane[i];
    }
    u32 bits = 0;
    step.detail->columns(in, 1, &bits);
    return Value::uniform(bits, Width::narrow);
  }
  std::array<Value, std::tuple_size_v<LaneColumns>> values;
  for (std::size_t i = 0; i < sources; ++i)
    values[i] = with_lanes(path[step.sources[i]], path.warps);
  Value result = fresh(Width::narrow);
  for_each_run(path.warps, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = 0; i < sources; ++i) in[i] = values[i].lanes.as<u32>() + first;
    step.detail->columns(in, count, result.lanes.as<u32>() + first);
  });
  return result;
}

Value Arithmetic::scalar(const Step& step, Path& path) {
  const Value zero;
  const Value* in[] = {&zero, &zero, &zero, &zero};
  for (std::size_t i = 0; i < step.sources.size(); ++i) in[i] = &expanded(path, step.sources[i]);
  const LaneFunction& function = step.detail->function;
  const auto compute = [&](unsigned lane) {
    return function(in[0]->at(lane), in[1]->at(lane), in[2]->at(lane), in[3]->at(lane));
  };
  if (sources_agree(step, path)) return affine(compute(path.first_lane()), 0, 0, step.width);
  Value result = fresh(step.width);
  path.lanes.for_each([&](unsigned lane) { result.put(lane, compute(lane)); });
  return result;
}

Value Arithmetic::approximate(const Step& step, Path& path) {
  using Form = Approximation::Form;
  const auto [form, operation, ftz] = step.approximation;
  if (dispatch_.sfu == nullptr) fail_at(step.line, "no SFU profile was given");
  const Value a = with_lanes(path[step.sources.front()], path.warps);
  const Value b = step.sources.size() > 1 ? with_lanes(path[step.sources[1]], path.warps) : a;
  Value result = fresh(step.width);
  const Lanes& out = result.lanes;
  for_each_run(path.warps, [&, form = form, operation = operation, ftz = ftz](std::size_t first,
                                                                              std::size_t count) {
    const sfu::Context context{dispatch_.sfu, ftz,
                               dispatch_.nudge_sfu ? ++nudges_ * 0x9e3779b97f4a7c15 : 0};
    if (form == Form::f32) {
      sfu::approx_f32(operation, context, a.lanes.as<u32>() + first, out.as<u32>() + first, count);
    } else if (form == Form::f64) {
      sfu::approx_f64(operation, context, a.lanes.as<u64>() + first, out.as<u64>() + first, count);
    } else if (form == Form::f16 || form == Form::bf16) {
      sfu::approx_16(operation, form == Form::bf16, context, a.lanes.as<u16>() + 2 * first,
                     out.as<u16>() + 2 * first, 2 * count);
    } else {
      sfu::divide_f32(form == Form::divide_full, context, a.lanes.as<u32>() + first,
                      b.lanes.as<u32>() + first, out.as<u32>() + first, count);
    }
  });
  return result;
}

Value Arithmetic::thread_index(unsigned axis) {
  const std::array<unsigned, 3>& size = dispatch_.block;
  if (size[axis] == 1) return Value::uniform(0, Width::narrow);
  if (size[axis] == batch_.block_threads) return affine(0, 1, 0, Width::narrow);
  const unsigned below[] = {1, size[0], size[0] * size[1]};
  Value result = fresh(Width::narrow);
  for (unsigned lane = 0; lane < batch_.blocks * batch_.block_lanes; ++lane) {
    result.put(lane, lane % batch_.block_lanes / below[axis] % size[axis]);
  }
  return result;
}

Value Arithmetic::special(const Step& step, const Path& path) {
  const auto axis = static_cast<unsigned>(step.offset);
  switch (step.special) {
    case Special::thread:
      return thread_index(axis);
    case Special::block_size:
      return Value::uniform(dispatch_.block[axis], Width::narrow);
    case Special::block:
      return affine(batch_.first_block[axis], 0, axis == 0 && batch_.blocks > 1, Width::narrow);
    case Special::grid_size:
      return Value::uniform(dispatch_.grid[axis], Width::narrow);
    default:
      break;
  }
  Value result = fresh(Width::narrow);
  path.lanes.for_each([&](unsigned lane) {
    if (step.special == Special::lane) result.put(lane, lane % kWarpLanes);
    if (step.special == Special::warp) result.put(lane, lane % batch_.block_lanes / kWarpLanes);
    if (step.special == Special::active_mask) result.put(lane, path.lanes.words[lane / kWarpLanes]);
  });
  return result;
}

}  // namespace ulpgate::ptx
