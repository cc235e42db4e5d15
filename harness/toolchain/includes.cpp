#include "harness/toolchain/includes.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "harness/cache/cache.h"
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
         before == kByteOrderMark;
}

class Scanner {
 public:
  explicit Scanner(std::vector<std::string> directories) : directories_(std::move(directories)) {}

  // Any quoted name after "include" counts, which takes in __has_include. Extra files are harmless.
  void scan(const fs::path& includer, const std::string& contents) {
    const std::string joined = join_continued_lines(contents);
    contents_.insert(CacheKey().add(joined).name());
    const std::string_view text = joined;
    for (std::size_t at = 0; (at = text.find(kInclude, at)) != std::string::npos; ++at) {
      std::string_view rest = text.substr(at + kInclude.size());
      if (rest.starts_with("_next")) rest.remove_prefix(5);
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t("), rest.size()));
      if (rest.starts_with('"') || rest.starts_with('<')) {
        follow(includer, std::string(rest.substr(1, rest.find_first_of("\">\n", 1) - 1)));
      } else if (opens_directive(text.substr(0, at))) {
        complete_ = false;
      }
    }
  }

  IncludedFiles result(const Source& source) const {
    CacheKey contents;
    for (const std::string& digest : contents_) contents.add(digest);
    IncludedFiles included{key_.name(), complete_, {}, contents.name()};
    for (const auto& [name, files] : meanings_) {
      if (files.size() != 1 || !marked_.contains(*files.begin())) continue;
      const auto shadows = [&wanted = name](const SourceFile& own) { return own.name == wanted; };
      if (std::any_of(source.headers.begin(), source.headers.end(), shadows)) continue;
      included.marked.push_back({name, marked_.at(*files.begin())});
    }
    return included;
  }

 private:
  void follow(const fs::path& includer, const std::string& name) {
    const bool searched = !meanings_.try_emplace(name).second;
    visit(includer.parent_path(), name);
    if (searched) return;
    for (const std::string& folder : directories_) visit(folder, name);
  }

  void visit(const fs::path& folder, const std::string& name) {
    const fs::path path = folder / name;
    std::error_code error;
    if (!fs::is_regular_file(path, error)) return;
    key_.add(path.native());
    // A linked file includes from the folder of the link, so only the folder is resolved.
    const fs::path file = fs::canonical(fs::absolute(path).parent_path(), error) / path.filename();
    meanings_[name].insert(file);
    if (!visited_.insert(file).second) return;
    const std::optional<std::string> contents = file_contents(file);
    if (!contents) {
      complete_ = false;
      return;
    }
    key_.add(*contents);
    // As text, a header has no folder to include from, so that has to be the first one searched.
    if (contents->starts_with(kByteOrderMark) &&
        (contents->find(kInclude) == std::string::npos ||
         fs::equivalent(file.parent_path(), directories_.front(), error))) {
      marked_[file] = *contents;
    }
    scan(file, *contents);
  }

  std::vector<std::string> directories_;
  CacheKey key_;
  std::set<std::string> contents_;  // Their digests.
  bool complete_ = true;
  std::map<std::string, std::set<std::string>> meanings_;  // The files that a name could mean.
  std::set<std::string> visited_;
  std::map<std::string, std::string> marked_;
};

}  // namespace

IncludedFiles find_included_files(const Source& source, std::span<const std::string> directories) {
  std::vector<std::string> folders(directories.begin(), directories.end());
  // NVRTC may also look beside the source, and in the working directory.
  folders.push_back(fs::path(source.main.name).parent_path());
  folders.emplace_back();
  Scanner scanner(std::move(folders));
  scanner.scan(source.main.name, source.main.text);
  for (const SourceFile& header : source.headers) scanner.scan(header.name, header.text);
  return scanner.result(source);
}

}  // namespace ulpgate
