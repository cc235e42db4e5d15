// Moves values between columns and registers. A work-item takes ULPGATE_WIDTH neighbouring inputs.
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// In memory a vector of three takes the room of four.
#if ULPGATE_WIDTH == 3
#define ULPGATE_LOAD(type, column) vload3(ulpgate_item, column)
#define ULPGATE_STORE(type, column, value) vstore3(value, ulpgate_item, column)
#else
#define ULPGATE_LOAD(type, column) ((global const type*)column)[ulpgate_item]
#define ULPGATE_STORE(type, column, value) ((global type*)column)[ulpgate_item] = value
#endif

#define ULPGATE_EACH_LANE for (uint ulpgate_lane = 0; ulpgate_lane < ULPGATE_WIDTH; ++ulpgate_lane)
#define ULPGATE_ELEMENT(column) column[ulpgate_item * ULPGATE_WIDTH + ulpgate_lane]
