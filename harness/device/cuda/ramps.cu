// Writes a column of inputs from its ramps, so that they need not cross the bus.

// A row of `table` is a ramp's first encoding, its stride, and the index at which it starts.
extern "C" __global__ void write_ramps(const unsigned long long* table, unsigned rows, void* column,
                                       unsigned element_bytes, unsigned count) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  unsigned low = 0;
  for (unsigned high = rows; high - low > 1;) {
    const unsigned middle = (low + high) / 2;
    if (table[3 * middle + 2] <= index) {
      low = middle;
    } else {
      high = middle;
    }
  }
  const unsigned long long* row = table + 3 * low;
  const unsigned long long value = row[0] + row[1] * (index - row[2]);
  if (element_bytes == 1) static_cast<unsigned char*>(column)[index] = value;
  if (element_bytes == 2) static_cast<unsigned short*>(column)[index] = value;
  if (element_bytes == 4) static_cast<unsigned*>(column)[index] = value;
  if (element_bytes == 8) static_cast<unsigned long long*>(column)[index] = value;
}
