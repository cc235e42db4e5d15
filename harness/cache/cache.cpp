#include "harness/cache/cache.h"

#include <fmt/core.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <vector>

#include "harness/cache/files.h"

namespace ulpgate {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kHashDigits = 32;

std::string hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

// It covers the name too, so that an entry under another's name counts as damaged.
std::string checksum(std::string_view name, std::string_view value) {
  return CacheKey().add(name).add(value).name();
}

}  // namespace

CacheKey& CacheKey::add(std::string_view part) {
  name_ = hash_of(name_ + hash_of(part));
  return *this;
}

Cache::Cache(std::string directory, std::uint64_t max_bytes)
    : directory_(std::move(directory)), max_bytes_(max_bytes) {}

Cache Cache::of_user(std::string_view section) {
  // The XDG specification says to ignore a relative path.
  fs::path base = environment_variable("XDG_CACHE_HOME");
  if (!base.is_absolute()) base = fs::path(environment_variable("HOME")) / ".cache";
  return Cache(base.is_absolute() ? (base / "ulpgate" / section).string() : "");
}

std::optional<std::string> Cache::load(const std::string& name) const {
  if (directory_.empty()) return std::nullopt;
  const fs::path path = fs::path(directory_) / name;
  const std::optional<std::string> entry = file_contents(path);
  if (!entry || entry->size() < kHashDigits) return std::nullopt;
  std::string value = entry->substr(kHashDigits);
  if (!entry->starts_with(checksum(name, value))) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return value;
}

void Cache::store(const std::string& name, std::string_view value) const {
  if (directory_.empty() || value.size() + kHashDigits > max_bytes_) return;
  std::error_code error;
  fs::create_directories(directory_, error);
  const fs::path path = fs::path(directory_) / name;
  std::string draft = path.string() + ".XXXXXX";
  const int descriptor = mkstemp(draft.data());
  if (descriptor < 0) return;
  close(descriptor);

  std::ofstream file(draft, std::ios::binary);
  file << checksum(name, value) << value;
  file.close();
  if (file) fs::rename(draft, path, error);
  if (!file || error) fs::remove(draft, error);
  trim();
}

void Cache::remove(const std::string& name) const {
  std::error_code ignored;
  if (!directory_.empty()) fs::remove(fs::path(directory_) / name, ignored);
}

void Cache::trim() const {
  struct Entry {
    fs::file_time_type used;
    std::uint64_t bytes;
    std::string path;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator file(directory_, error), end; file != end; file.increment(error)) {
    std::error_code gone;
    const std::uint64_t bytes = file->file_size(gone);
    if (!gone) entries.push_back({file->last_write_time(gone), bytes, file->path()});
  }
  std::sort(entries.begin(), entries.end(),
            [](const Entry& a, const Entry& b) { return a.used > b.used; });
  std::uint64_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.bytes;
    if (total > max_bytes_) fs::remove(entry.path, error);
  }
}

}  // namespace ulpgate
