// OpenCL's operators as callables, and the readings of results that may take several forms.
#define ulpgate_add(x, y) ((x) + (y))
#define ulpgate_subtract(x, y) ((x) - (y))
#define ulpgate_multiply(x, y) ((x) * (y))
#define ulpgate_divide(x, y) ((x) / (y))
#define ulpgate_mul_add(x, y, z) ((x) * (y) + (z))
#define ulpgate_reciprocal(x) (1 / (x))
#define ulpgate_negate(x) (-(x))
#define ulpgate_not(x) (!(x))
#define ulpgate_copy(x) (x)

// Each of these takes one lane of a result, and the same lane of the first argument.

// True is 1 in a scalar and -1 in a vector. Anything else becomes 2, which no reference accepts.
#define ulpgate_truth(result, x) \
  ((result) == 0 ? 0 : (result) == (ULPGATE_WIDTH == 1 ? 1 : -1) ? 1 : 2)

// The device's own values for zero and NaN become INT_MIN, and any other there becomes 0.
#define ulpgate_marked(result, mark) ((result) == (mark) ? INT_MIN : 0)
#define ulpgate_exponent(result, x)                   \
  ((x) == 0     ? ulpgate_marked(result, FP_ILOGB0)   \
   : (x) != (x) ? ulpgate_marked(result, FP_ILOGBNAN) \
                : (result))

#define ulpgate_seven_bits(result, x) ((result) % 128)

// A signalling NaN becomes 0.
#define ulpgate_quiet_f16(result, x) ((as_ushort(result) >> 9 & 1) != 0 ? (result) : 0)
#define ulpgate_quiet_f32(result, x) ((as_uint(result) >> 22 & 1) != 0 ? (result) : 0)
#define ulpgate_quiet_f64(result, x) ((as_ulong(result) >> 51 & 1) != 0 ? (result) : 0)

// The drivers of sub_groups.cpp. Each takes the callable and a work-item's element of each column.
#define ulpgate_report(group, lane) (group = get_sub_group_id(), lane = get_sub_group_local_id())

#define ulpgate_vote(call, predicate, unused, result, group, lane) \
  ulpgate_report(group, lane);                                     \
  result = call(predicate) != 0

// The bits of lanes that do not exist are dropped.
#define ulpgate_ballot(call, predicate, unused, result, group, lane) \
  ulpgate_report(group, lane);                                       \
  const uint4 votes = call(predicate);                               \
  result = ((ulong)votes.y << 32 | votes.x) & ~0UL >> (64 - get_sub_group_size())

// What a lane gets from a source that does not exist is undefined, and becomes 0.
#define ulpgate_move(source, call, value, operand, result, group, lane) \
  ulpgate_report(group, lane);                                          \
  const uint own = get_sub_group_local_id();                            \
  const uint given = operand % get_sub_group_size();                    \
  result = call(value, given);                                          \
  if ((source) >= get_sub_group_size()) result = 0
#define ulpgate_from_lane(call, value, operand, result, group, lane) \
  ulpgate_move(given, call, value, operand, result, group, lane)
#define ulpgate_from_opposite(call, value, operand, result, group, lane) \
  ulpgate_move(own ^ given, call, value, operand, result, group, lane)
#define ulpgate_from_below(call, value, operand, result, group, lane) \
  ulpgate_move(own - given, call, value, operand, result, group, lane)
#define ulpgate_from_above(call, value, operand, result, group, lane) \
  ulpgate_move(own + given, call, value, operand, result, group, lane)
