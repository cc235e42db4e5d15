#include "harness/toolchain/nvrtc.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <memory>

#include "harness/toolchain/shared_library.h"

namespace ulpgate {
namespace {

std::string stamp_of(const std::string& path) {
  struct stat status {};
  stat(path.c_str(), &status);
  return fmt::format("{} {} {} {} {}.{}\n", path, status.st_ino, status.st_size, status.st_mtime,
                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

// NVRTC opens its builtins, which hold the math library, by name alone. Loading the file beside it
// first keeps the loader from answering with another installation's.
std::string load_builtins(const std::string& library, const Version& release) {
  const std::size_t file = library.rfind('/') + 1;
  const bool alternative = library.find(".alt.", file) != std::string::npos;
  const std::string name = fmt::format("libnvrtc-builtins{}.so.{}.{}", alternative ? ".alt" : "",
                                       release.major, release.minor);
  std::string path = library.substr(0, file) + name;
  if (SharedLibrary(path).handle() != SharedLibrary(name).handle()) {
    throw RunError(fmt::format("cannot use {}: this process has loaded another {}", path, name));
  }
  return path;
}

std::string without_terminator(std::string text) {
  text.erase(text.find_last_not_of('\0') + 1);
  return text;
}

}  // namespace

Nvrtc::Nvrtc(const std::string& library) {
  const SharedLibrary nvrtc(library);
  int (*version)(int*, int*) = nullptr;
  nvrtc.bind(version, "nvrtcVersion");
  nvrtc.bind(error_text_, "nvrtcGetErrorString");
  check(version(&release_.major, &release_.minor), "nvrtcVersion");
  if (release_.major < 12) {
    throw RunError(fmt::format("{} is NVRTC {}.{}, and 12.0 or later is needed", library,
                               release_.major, release_.minor));
  }
  nvrtc.bind(create_, "nvrtcCreateProgram");
  nvrtc.bind(compile_, "nvrtcCompileProgram");
  nvrtc.bind(destroy_, "nvrtcDestroyProgram");
  nvrtc.bind(log_.size, "nvrtcGetProgramLogSize");
  nvrtc.bind(log_.copy, "nvrtcGetProgramLog");
  nvrtc.bind(ptx_.size, "nvrtcGetPTXSize");
  nvrtc.bind(ptx_.copy, "nvrtcGetPTX");
  nvrtc.bind(cubin_.size, "nvrtcGetCUBINSize");
  nvrtc.bind(cubin_.copy, "nvrtcGetCUBIN");
  identity_ = stamp_of(library) + stamp_of(load_builtins(library, release_));
}

void Nvrtc::check(int result, const char* call) const {
  if (result != 0) throw RunError(fmt::format("{} failed: {}", call, error_text_(result)));
}

std::string Nvrtc::read(Program program, const Output& output) const {
  std::size_t size = 0;
  check(output.size(program, &size), "sizing NVRTC's output");
  std::string bytes(size, '\0');
  if (size != 0) check(output.copy(program, bytes.data()), "reading NVRTC's output");
  return bytes;
}

Code Nvrtc::compile(const Source& source, const std::vector<std::string>& flags) const {
  std::vector<const char*> names, texts, options;
  for (const SourceFile& header : source.headers) {
    names.push_back(header.name.c_str());
    texts.push_back(header.text.c_str());
  }
  options.reserve(flags.size() + 1);
  for (const std::string& flag : flags) options.push_back(flag.c_str());
  // Otherwise NVRTC starts the driver, and may answer from the driver's cache.
  if (release_ >= Version{12, 9}) options.push_back("--no-cache");

  Program program = nullptr;
  check(create_(&program, source.main.text.c_str(), source.main.name.c_str(),
                static_cast<int>(names.size()), texts.data(), names.data()),
        "nvrtcCreateProgram");
  const std::unique_ptr<Program, int (*)(Program*)> owner(&program, destroy_);
  if (const int result = compile_(program, static_cast<int>(options.size()), options.data())) {
    std::string log = without_terminator(read(program, log_));
    log.erase(log.find_last_not_of('\n') + 1);
    throw CompileError(log.empty() ? error_text_(result) : log);
  }
  return {without_terminator(read(program, ptx_)), read(program, cubin_), read(program, log_)};
}

}  // namespace ulpgate
