#include "harness/toolchain/toolchain.h"

#include <fmt/core.h>

#include "harness/toolchain/foreign_ptx.h"
#include "harness/toolchain/includes.h"

namespace ulpgate {
namespace {

std::string pack_code(const Code& code) { return code.ptx + '\0' + code.cubin; }

std::string cache_name(const Nvrtc& nvrtc, const Source& source,
                       const std::vector<std::string>& flags, const IncludedFiles& included) {
  CacheKey key;
  key.add(ULPGATE_VERSION).add(nvrtc.identity()).add(included.digest);
  for (const std::string& flag : flags) key.add(flag);
  key.add(source.main.name).add(source.main.text);
  for (const SourceFile& header : source.headers) key.add(header.name).add(header.text);
  return key.name();
}

Source without_byte_order_marks(Source source, const IncludedFiles& included) {
  const auto strip = [](SourceFile& file) {
    if (file.text.starts_with(kByteOrderMark)) file.text.erase(0, kByteOrderMark.size());
  };
  source.headers.insert(source.headers.end(), included.marked.begin(), included.marked.end());
  strip(source.main);
  for (SourceFile& header : source.headers) strip(header);
  return source;
}

}  // namespace

Code unpack_code(std::string_view entry) {
  const std::size_t end = entry.find('\0');
  return {std::string(entry.substr(0, end)), std::string(entry.substr(end + 1))};
}

Toolchain::Toolchain(Installation installation, Target target, Cache cache)
    : installation_(std::move(installation)),
      target_(std::move(target)),
      cache_(std::move(cache)),
      nvrtc_(installation_.library),
      version_(probe_version()) {}

// Only the PTX that NVRTC writes gives its whole version: "..., release 13.0, V13.0.88".
Version Toolchain::probe_version() const {
  std::string ptx;
  try {
    ptx = compile({.main = {"version.cu", "__global__ void version() {}"}}).ptx;
  } catch (const CompileError& error) {
    const std::string message = fmt::format("{} cannot compile for {}: {}", installation_.library,
                                            to_string(target_.architecture), error.what());
    if (message.find("--gpu-architecture") != std::string::npos) throw UnknownArchitecture(message);
    throw RunError(message);
  }
  const std::size_t mark = ptx.find(", V", ptx.find("Cuda compilation tools"));
  if (mark == std::string::npos) throw RunError(installation_.library + " gives no version");
  const std::size_t first = mark + 3;
  return parse_version(ptx.substr(first, ptx.find_first_not_of("0123456789.", first) - first));
}

DeviceInfo Toolchain::describe() const {
  return {.architecture = target_.architecture.number,
          .toolchain = "NVRTC " + to_string(version_),
          .toolkit = version_};
}

Code Toolchain::compile(const Source& source) const {
  if (source.foreign) {
    // The mode's flags were for the other compiler to apply.
    const Code caller = unpack_code(compile_with(
        source, {"--relocatable-device-code=true", flag_for({target_.architecture, CodeForm::ptx})},
        pack_code));
    return {link_ptx(*source.foreign, caller.ptx)};
  }
  std::vector<std::string> flags = flags_for(source.mode);
  flags.push_back(flag_for(target_));
  return unpack_code(compile_with(source, std::move(flags), pack_code));
}

std::string Toolchain::assembler_log(const Source& source) const {
  if (source.foreign) return "";
  std::vector<std::string> flags = flags_for(source.mode);
  flags.insert(flags.end(), {flag_for(target_), "--ptxas-options=-v"});
  return compile_with(source, std::move(flags), [](const Code& code) { return code.log; });
}

std::string Toolchain::compile_with(const Source& source, std::vector<std::string> flags,
                                    std::string (*keep)(const Code&)) const {
  std::vector<std::string> directories = source.include_directories;
  directories.insert(directories.end(), installation_.include_directories.begin(),
                     installation_.include_directories.end());
  flags.emplace_back("--std=c++17");
  flags.emplace_back("--device-int128");  // nvcc has __int128 without being asked.
  for (const std::string& directory : directories) flags.push_back("--include-path=" + directory);

  const IncludedFiles included = find_included_files(source, directories);
  const std::string name = cache_name(nvrtc_, source, flags, included);
  if (included.complete) {
    if (auto entry = cache_.load(name)) return std::move(*entry);
  }
  std::string kept = keep(nvrtc_.compile(without_byte_order_marks(source, included), flags));
  // A header that was saved during the compilation must not be cached under its old contents.
  if (included.complete && included.digest == find_included_files(source, directories).digest) {
    cache_.store(name, kept);
  }
  return kept;
}

}  // namespace ulpgate
