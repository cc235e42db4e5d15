#include "reports/files.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "reference/errors.h"

namespace ulpgate {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

UsageError refusal(std::string_view verb, const std::string& path, int error = errno) {
  return UsageError{fmt::format("cannot {} '{}': {}", verb, path, std::strerror(error))};
}

// Follows links, so that a link's target is replaced and not the link.
fs::path resolved(const std::string& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? fs::path(path) : target;
}

// A pipe or a device, such as /dev/null, is written in place.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

bool put(std::FILE* file, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
}

// A new file beside `path`, which is removed unless it takes that one's place.
class Draft {
 public:
  explicit Draft(const std::string& path)
      : target_(resolved(path)),
        name_(target_.parent_path() / fmt::format(".ulpgate-{}.tmp", getpid())) {
    unlink(name_.c_str());  // A killed process of the same number may have left one.
    file_.reset(std::fopen(name_.c_str(), "wbx"));
    if (!file_) throw refusal("write", path);
    struct stat old {};
    if (stat(target_.c_str(), &old) == 0) fchmod(fileno(file_.get()), old.st_mode & ACCESSPERMS);
  }
  ~Draft() { unlink(name_.c_str()); }

  bool commit(std::string_view text) {
    return put(file_.get(), text) && fsync(fileno(file_.get())) == 0 &&
           std::rename(name_.c_str(), target_.c_str()) == 0;
  }

 private:
  fs::path target_;
  fs::path name_;
  File file_;
};

}  // namespace

std::string read_text(const std::string& path, std::size_t limit_mib, Terminator terminator) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw refusal("read", path);
  std::string text;
  std::array<char, 1 << 16> block;
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    text.append(block.data(), size);
    const std::size_t nul = text.find('\0', text.size() - size);
    if (terminator == Terminator::allowed && nul == text.size() - 1 &&
        std::fgetc(file.get()) == EOF) {
      text.pop_back();
    } else if (nul != std::string::npos) {
      throw UsageError(
          fmt::format("{}:{}: not UTF-8 text: save the file as UTF-8", path, line_at(text, nul)));
    }
    if (text.size() > limit_mib << 20) {
      throw UsageError(fmt::format("{}:{}: the file is larger than the limit of {} MiB", path,
                                   line_at(text, limit_mib << 20), limit_mib));
    }
  }
  if (std::ferror(file.get()) != 0) throw refusal("read", path);
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  return text;
}

void check_writable(const std::string& path) {
  if (path == kStandardOutput) return;
  std::error_code ignored;
  if (path.empty()) throw refusal("write", path, ENOENT);
  if (path.ends_with('/') || fs::is_directory(path, ignored)) throw refusal("write", path, EISDIR);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) throw refusal("write", path);
  if (!is_stream(path)) const Draft trial(path);
}

void write_text(const std::string& path, std::string_view text) {
  if (path == kStandardOutput) {
    if (!put(stdout, text)) throw refusal("write", "standard output");
  } else if (is_stream(path)) {
    const File file(std::fopen(path.c_str(), "wb"));
    if (!file || !put(file.get(), text)) throw refusal("write", path);
  } else if (Draft draft(path); !draft.commit(text)) {
    throw refusal("write", path);
  }
}

bool same_file(const std::string& a, const std::string& b) {
  if (a == kStandardOutput || b == kStandardOutput) return a == b;
  return !is_stream(a) && resolved(a) == resolved(b);
}

std::size_t line_at(std::string_view text, std::size_t offset) {
  return 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, offset), '\n'));
}

}  // namespace ulpgate
