// A bounded store on disk for results that are slow to make, shared by threads and processes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ulpgate {

// Everything that a cached value depends on, in order.
class CacheKey {
 public:
  CacheKey& add(std::string_view part);
  const std::string& name() const { return name_; }

 private:
  std::string name_;
};

// Nothing here fails: an entry that is damaged, or cannot be written, is a miss.
class Cache {
 public:
  static constexpr std::uint64_t kDefaultBytes = std::uint64_t{256} << 20;

  // An empty directory turns the cache off.
  explicit Cache(std::string directory, std::uint64_t max_bytes = kDefaultBytes);
  // $XDG_CACHE_HOME/ulpgate/SECTION, or ~/.cache/ulpgate/SECTION.
  static Cache of_user(std::string_view section);

  const std::string& directory() const { return directory_; }
  std::optional<std::string> load(const std::string& name) const;
  // Makes room by dropping the entries that have gone unused the longest.
  void store(const std::string& name, std::string_view value) const;
  void remove(const std::string& name) const;

 private:
  void trim() const;

  std::string directory_;
  std::uint64_t max_bytes_;
};

}  // namespace ulpgate
