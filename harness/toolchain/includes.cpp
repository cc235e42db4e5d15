#include "harness/toolchain/includes.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "harness/cache/files.h"

namespace ulpgate {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBlanks = " \t\v\f";
constexpr std::string_view kInclude = "include";

std::string_view trim_end(std::string_view text) {
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string join_continued_lines(std::string text) {
  std::erase(text, '\r');
  std::string joined;
  std::size_t from = 0;
  for (std::size_t at; (at = text.find("\\\n", from)) != std::string::npos; from = at + 2) {
    joined.append(text, from, at - from);
  }
  return joined.append(text, from);
}

// Whether the word "include" after this text could be a directive, and not just prose.
bool opens_directive(std::string_view before) {
  before = trim_end(before);
  if (before.ends_with("*/") || before.ends_with("%:")) return true;
  if (!before.ends_with('#')) return false;
  before = trim_end(before.substr(0, before.size() - 1));
  return before.empty() || before.ends_with('\n') || before.ends_with("*/") ||
         before == "\xef\xbb\xbf";
}

class Scanner {
 public:
  Scanner(CacheKey& key, std::span<const std::string> directories)
      : key_(key), directories_(directories) {}

  // Any quoted name after "include" counts, which takes in __has_include. Extra files are harmless.
  bool scan(const fs::path& includer, const std::string& contents) {
    const std::string joined = join_continued_lines(contents);
    const std::string_view text = joined;
    for (std::size_t at = 0; (at = text.find(kInclude, at)) != std::string::npos; ++at) {
      std::string_view rest = text.substr(at + kInclude.size());
      if (rest.starts_with("_next")) rest.remove_prefix(5);
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t("), rest.size()));
      if (rest.starts_with('"') || rest.starts_with('<')) {
        const std::string_view name = rest.substr(1, rest.find_first_of("\">\n", 1) - 1);
        if (!follow(includer, name)) return false;
      } else if (opens_directive(text.substr(0, at))) {
        return false;
      }
    }
    return true;
  }

 private:
  bool follow(const fs::path& includer, std::string_view name) {
    if (!visit(includer.parent_path() / name)) return false;
    if (!searched_.emplace(name).second) return true;
    return visit(name) &&
           std::all_of(directories_.begin(), directories_.end(),
                       [&](const std::string& folder) { return visit(fs::path(folder) / name); });
  }

  bool visit(const fs::path& path) {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) return true;
    key_.add(path.native());
    // A linked file includes from the folder of the link, so only the folder is resolved.
    const fs::path file = fs::canonical(fs::absolute(path).parent_path(), error) / path.filename();
    if (!visited_.insert(file).second) return true;
    const std::optional<std::string> contents = file_contents(file);
    if (!contents) return false;
    key_.add(*contents);
    return scan(file, *contents);
  }

  CacheKey& key_;
  std::span<const std::string> directories_;
  std::set<std::string> searched_;
  std::set<std::string> visited_;
};

}  // namespace

bool add_included_files(CacheKey& key, const Source& source,
                        std::span<const std::string> directories) {
  std::vector<std::string> folders(directories.begin(), directories.end());
  folders.push_back(fs::path(source.main.name).parent_path());  // NVRTC searches it too.
  Scanner scanner(key, folders);
  const auto scan = [&](const SourceFile& file) { return scanner.scan(file.name, file.text); };
  return scan(source.main) && std::all_of(source.headers.begin(), source.headers.end(), scan);
}

}  // namespace ulpgate
