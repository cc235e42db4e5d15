#include "harness/device/cuda/gpu.h"

#include <atomic>
#include <bit>

#include "harness/device/launch.h"

namespace ulpgate::cuda {

Gpu::Gpu(const Driver& driver, int ordinal, const std::string& ramps_image) : driver_(driver) {
  int device = 0;
  driver_.cuDeviceGet(&device, ordinal);
  // A thread that spun while it waited would take a core from the judge.
  driver_.cuDevicePrimaryCtxSetFlags(device, kBlockingSync);
  driver_.cuDevicePrimaryCtxRetain(&context_, device);
  make_current();
  driver_.cuModuleGetFunction(&ramp_writer_, load(ramps_image), "write_ramps");
}

CUmod_st* Gpu::load(const std::string& image) const {
  char log[8192] = "";
  int options[] = {kJitErrorLog, kJitErrorLogBytes};
  void* values[] = {log, std::bit_cast<void*>(sizeof log - 1)};
  CUmod_st* module = nullptr;
  try {
    driver_.cuModuleLoadDataEx(&module, image.c_str(), 2, options, values);
  } catch (const RunError& error) {
    throw RunError(fmt::format("{}{}{}", error.what(), log[0] != '\0' ? "\n" : "", log));
  }
  return module;
}

CUfunc_st* Gpu::find(const Request& request) {
  std::unique_lock all(mutex_);
  Loaded& loaded = modules_[request.fixed.module];
  all.unlock();

  const std::lock_guard one(loaded.mutex);
  if (loaded.module == nullptr) loaded.module = load(request.image);
  if (request.kernel.empty()) return nullptr;
  if (!loaded.kernels.contains(request.kernel)) {
    CUfunc_st* kernel = nullptr;
    driver_.cuModuleGetFunction(&kernel, loaded.module, request.kernel.c_str());
    loaded.kernels[request.kernel] = kernel;
  }
  return loaded.kernels[request.kernel];
}

Reply Stream::serve(const Request& request) {
  try {
    if (stream_ == nullptr) {
      gpu_.make_current();
      CUstream_st* stream = nullptr;
      driver_.cuStreamCreate(&stream, kNonBlockingStream);
      stream_ = stream;
    }
    CUfunc_st* const kernel = gpu_.find(request);
    if (request.fixed.layout.count != 0) {
      reserve(request.fixed);
      run(kernel, request.fixed.layout);
    }
    if (!request.fixed.layout.timed) return {};
    float milliseconds = 0;
    driver_.cuEventElapsedTime(&milliseconds, before_, after_);
    return {.text = fmt::format("{:.0f}", milliseconds * 1e6)};
  } catch (const RunError& error) {
    // After a fault in any kernel, every call fails. Waiting also drains what was queued.
    const bool healthy = driver_.cuStreamSynchronize.unchecked(stream_) == kSuccess;
    return {healthy ? Reply::Outcome::failed : Reply::Outcome::lost, error.what()};
  }
}

void Stream::reserve(const Request::Fixed& request) {
  if (host_.size() < request.shared_bytes) {
    unpin();
    host_.grow(request.shared_bytes);
    const Result result = driver_.cuMemHostRegister.unchecked(host_.data(), host_.size(), 0);
    pinned_ = result == kSuccess;
    // Some systems cannot pin shared memory. The driver then stages each copy itself.
    static std::atomic_flag warned;
    if (!pinned_) driver_.cuStreamSynchronize(stream_);
    if (!pinned_ && !warned.test_and_set()) {
      fmt::print(stderr, "ulpgate: copies will be slower, because cuMemHostRegister failed: {}\n",
                 driver_.describe(result));
    }
  }
  if (device_bytes_ < request.layout.device_end) {
    free_device();
    // Freeing waits for the whole GPU, so it should be rare.
    const std::size_t bytes = std::bit_ceil(std::max(request.layout.device_end, host_.size()));
    DevicePointer device = 0;
    driver_.cuMemAlloc(&device, bytes);
    device_ = device;
    device_bytes_ = bytes;
  }
}

void Stream::unpin() {
  if (std::exchange(pinned_, false)) driver_.cuMemHostUnregister(host_.data());
}

void Stream::free_device() {
  if (std::exchange(device_bytes_, 0) != 0) driver_.cuMemFree(device_);
}

void Stream::release() {
  unpin();
  free_device();
  for (CUevent_st** event : {&before_, &after_}) {
    if (*event != nullptr) driver_.cuEventDestroy(std::exchange(*event, nullptr));
  }
  if (stream_ != nullptr) driver_.cuStreamDestroy(std::exchange(stream_, nullptr));
}

void Stream::launch(CUfunc_st* kernel, unsigned threads, const BlockShape& block,
                    void** parameters) const {
  driver_.cuLaunchKernel(kernel, blocks_for(threads, block), 1, 1, block[0], block[1], block[2], 0,
                         stream_, parameters, nullptr);
}

void Stream::record(CUevent_st*& event) const {
  if (event == nullptr) driver_.cuEventCreate(&event, 0);
  driver_.cuEventRecord(event, stream_);
}

void Stream::run(CUfunc_st* kernel, Layout layout) {
  if (layout.upload_end != 0) {
    driver_.cuMemcpyHtoDAsync(device_, host_.data(), layout.upload_end, stream_);
  }
  std::array<DevicePointer, Layout::kMaxColumns> addresses{};
  std::array<void*, Layout::kMaxColumns + 2> parameters{};
  for (std::size_t i = 0; i < layout.column_count; ++i) {
    Layout::Column& column = layout.columns[i];
    addresses[i] = device_ + column.offset;
    parameters[i] = &addresses[i];
    if (column.table_rows == 0) continue;
    DevicePointer table = device_ + column.table_offset;
    void* ramps[] = {&table, &column.table_rows, &addresses[i], &column.element_bytes,
                     &layout.count};
    launch(gpu_.ramp_writer(), layout.count, {kBlockThreads, 1, 1}, ramps);
  }
  parameters[layout.column_count] = &layout.count;
  parameters[layout.column_count + 1] = layout.parameter.data();  // Most kernels do not read it.

  const DevicePointer results = device_ + layout.upload_end;
  const std::size_t result_bytes = layout.results_end - layout.upload_end;
  driver_.cuMemsetD8Async(results, std::to_integer<unsigned char>(layout.poison), result_bytes,
                          stream_);
  if (layout.timed) record(before_);
  launch(kernel, layout.count, layout.block, parameters.data());
  if (layout.timed) record(after_);
  driver_.cuMemcpyDtoHAsync(host_.data() + layout.upload_end, results, result_bytes, stream_);
  driver_.cuStreamSynchronize(stream_);
}

}  // namespace ulpgate::cuda
