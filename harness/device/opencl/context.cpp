#include "harness/device/opencl/context.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "harness/device/launch.h"

namespace ulpgate::opencl {

using remote::Layout;
using remote::Reply;

Context::Context(const Api& api, FoundDevice device) : api_(api), device_(std::move(device)) {
  const cl_context_properties properties[] = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(device_.platform), 0};
  context_ = api_.clCreateContext.make(properties, 1, &device_.id, nullptr, nullptr);
}

cl_program Context::build(const ProgramText& text) const {
  const char* source = text.source.c_str();
  cl_program program = api_.clCreateProgramWithSource.make(context_, 1, &source, nullptr);
  try {
    api_.clBuildProgram(program, 1, &device_.id, text.options.c_str(), nullptr, nullptr);
  } catch (const RunError& error) {
    std::string log = api_.clGetProgramBuildInfo.text(program, device_.id, CL_PROGRAM_BUILD_LOG);
    log.erase(log.find_last_not_of(" \n") + 1);
    throw RunError(error.what() + ("\n" + log));
  }
  return program;
}

Context::Entry* Context::find(const remote::Request& request) {
  std::unique_lock all(mutex_);
  Program& program = programs_[request.fixed.module];
  all.unlock();
  const std::lock_guard lock(program.mutex);
  if (program.handle == nullptr) {
    const ProgramText text = ProgramText::decode(request.image);
    program.handle = build(text);
    program.width = text.width;
  }
  if (request.kernel.empty()) return nullptr;
  Entry& entry = program.entries[request.kernel];
  if (entry.kernel == nullptr) {
    cl_kernel kernel = api_.clCreateKernel.make(program.handle, request.kernel.c_str());
    entry.largest_group = std::bit_floor(api_.clGetKernelWorkGroupInfo.value<std::size_t>(
        kernel, device_.id, CL_KERNEL_WORK_GROUP_SIZE));
    entry.width = program.width;
    entry.kernel = kernel;
  }
  return &entry;
}

Stream::~Stream() {
  if (queue_ == nullptr) return;
  release_buffer();
  api_.clReleaseCommandQueue.unchecked(queue_);
}

Reply Stream::serve(const remote::Request& request) {
  Context::Entry* entry = nullptr;
  try {
    entry = context_.find(request);
  } catch (const RunError& error) {
    return {Reply::Outcome::failed, error.what()};
  }
  if (entry == nullptr || request.fixed.layout.count == 0) return {};
  try {
    reserve(request.fixed.shared_bytes);
    run(*entry, request.fixed.layout);
    if (request.fixed.layout.timed) return {.text = std::to_string(nanoseconds_timed())};
  } catch (const RunError& error) {
    // OpenCL does not say whether a context survives a failed command.
    return {Reply::Outcome::lost, error.what()};
  }
  return {};
}

void Stream::release_buffer() {
  if (buffer_ == nullptr) return;
  if (std::exchange(mapped_, false)) {
    api_.clEnqueueUnmapMemObject.unchecked(queue_, buffer_, host_.data(), 0, nullptr, nullptr);
  }
  api_.clFinish.unchecked(queue_);
  api_.clReleaseMemObject.unchecked(std::exchange(buffer_, nullptr));
}

void Stream::reserve(std::size_t bytes) {
  if (queue_ == nullptr) {
    queue_ = api_.clCreateCommandQueue.make(context_.handle(), context_.device().id,
                                            CL_QUEUE_PROFILING_ENABLE);
  }
  if (buffer_ != nullptr && host_.size() >= bytes) return;
  release_buffer();
  host_.grow(bytes);
  buffer_ = api_.clCreateBuffer.make(context_.handle(),
                                     CL_MEM_READ_WRITE | (in_place_ ? CL_MEM_USE_HOST_PTR : 0),
                                     bytes, in_place_ ? host_.data() : nullptr);
  if (in_place_) map();
}

// The host may touch a buffer's memory only while it is mapped, which it is between launches.
void Stream::map() {
  const void* const mapped = api_.clEnqueueMapBuffer.make(
      queue_, buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, host_.size(), 0, nullptr, nullptr);
  if (mapped != host_.data()) throw RunError("clEnqueueMapBuffer did not return the host's memory");
  mapped_ = true;
}

void Stream::unmap() {
  mapped_ = false;
  api_.clEnqueueUnmapMemObject(queue_, buffer_, host_.data(), 0, nullptr, nullptr);
}

// A result may depend on the vector's other lanes, so no earlier launch may show in those.
void Stream::pad_inputs(const Layout& layout) const {
  for (const Layout::Column& column : std::span(layout.columns).first(layout.column_count)) {
    if (column.offset >= layout.upload_end) break;
    const std::size_t bytes = column.element_bytes;
    std::byte* const last = host_.data() + column.offset + (layout.count - 1) * bytes;
    for (std::size_t i = 1; i < kWidestVector; ++i) std::memcpy(last + i * bytes, last, bytes);
  }
}

void Stream::enqueue(Context::Entry& entry, const Layout& layout) {
  const std::size_t group = std::min<std::size_t>(threads_in(layout.block), entry.largest_group);
  const std::size_t inputs_per_group = group * entry.width;
  const std::size_t items = (layout.count + inputs_per_group - 1) / inputs_per_group * group;
  const std::lock_guard lock(entry.mutex);
  api_.clSetKernelArg(entry.kernel, 0, sizeof(cl_mem), &buffer_);
  api_.clSetKernelArg(entry.kernel, 1, sizeof layout.count, &layout.count);
  for (cl_uint i = 0; i < layout.column_count; ++i) {
    const auto offset = static_cast<cl_uint>(layout.columns[i].offset);
    api_.clSetKernelArg(entry.kernel, 2 + i, sizeof offset, &offset);
  }
  api_.clEnqueueNDRangeKernel(queue_, entry.kernel, 1, nullptr, &items, &group, 0, nullptr,
                              layout.timed ? &timed_ : nullptr);
}

cl_ulong Stream::nanoseconds_timed() {
  api_.clWaitForEvents(1, &timed_);
  const auto time_of = [&](cl_profiling_info moment) {
    return api_.clGetEventProfilingInfo.value<cl_ulong>(timed_, moment);
  };
  const cl_ulong taken = time_of(CL_PROFILING_COMMAND_END) - time_of(CL_PROFILING_COMMAND_START);
  api_.clReleaseEvent(std::exchange(timed_, nullptr));
  return taken;
}

void Stream::run(Context::Entry& entry, const Layout& layout) {
  std::byte* const results = host_.data() + layout.upload_end;
  const std::size_t result_bytes = layout.results_end - layout.upload_end;
  pad_inputs(layout);
  if (in_place_) {
    std::fill_n(results, result_bytes, layout.poison);
    unmap();
    enqueue(entry, layout);
    map();
    return;
  }
  api_.clEnqueueWriteBuffer(queue_, buffer_, CL_FALSE, 0, layout.upload_end, host_.data(), 0,
                            nullptr, nullptr);
  api_.clEnqueueFillBuffer(queue_, buffer_, &layout.poison, 1, layout.upload_end, result_bytes, 0,
                           nullptr, nullptr);
  enqueue(entry, layout);
  api_.clEnqueueReadBuffer(queue_, buffer_, CL_TRUE, layout.upload_end, result_bytes, results, 0,
                           nullptr, nullptr);
}

}  // namespace ulpgate::opencl
