#include "harness/run/checkpoint.h"

#include <sys/auxv.h>

#include <algorithm>

#include "harness/cache/files.h"
#include "reports/json.h"

namespace ulpgate {
namespace {

// Saving takes at most about a fiftieth of one thread's time.
constexpr int kPeriodPerSave = 50;

// Passes the memory of each plain value to `transfer`, which either writes or reads it. The layout
// need not be portable: only this very program reads it back, under the cache's checksum.
struct Archive {
  std::function<void(void* data, std::size_t bytes)> transfer;

  template <class T>
  requires std::is_trivially_copyable_v<T>
  void operator()(T& value) { transfer(&value, sizeof value); }
  template <class T>
  requires requires(T& list) { list.resize(0); }
  void operator()(T& list) {
    std::size_t size = list.size();
    (*this)(size);
    list.resize(size);
    for (auto& item : list) (*this)(item);
  }
  void operator()(std::optional<Judged>& judged) {
    bool present = judged.has_value();
    (*this)(present);
    if (present) (*this)(judged ? *judged : judged.emplace());
  }
  void operator()(Judged& judged) {
    LaneTable lanes = judged.lanes ? *judged.lanes : LaneTable{};
    all(judged.index, judged.inputs, judged.got, judged.assessment, lanes);
    if (!judged.lanes && !lanes.empty()) judged.lanes = std::make_shared<LaneTable>(lanes);
  }
  // A case that ended in an error is left out, so that it is tried again.
  void operator()(Job& job) {
    const std::lock_guard lock(job.mutex);
    bool present = !job.abandoned && !job.chunks_done.empty();
    (*this)(present);
    if (!present) return;
    all(job.chunks_done, job.unexplained, job.planned, job.busy_seconds);
    std::apply([this](auto&... members) { all(members...); }, job.tally.members());
  }
  void all(auto&... values) { ((*this)(values), ...); }
};

// Not /proc/self/exe, which is the loader when a bundle runs on its own C library.
std::string this_program() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the entry is a pointer.
  return file_contents(reinterpret_cast<const char*>(getauxval(AT_EXECFN))).value_or("");
}

}  // namespace

const std::string& Checkpoint::name() {
  if (!name_.empty()) return name_;
  CacheKey key;
  key.add(ULPGATE_VERSION).add(this_program());
  key.add(to_json(Report{{environment_}}));
  key.add(settings_.files_digest);
  for (const Job& job : *jobs_) {
    key.add(job.referee.subject().id).add(name_of(job.mode)).add(job.built.code_digest);
    key.add(describe(job.referee.bound()));
  }
  return name_ = key.name();
}

void Checkpoint::begin(const Environment& environment, std::deque<Job>& jobs) {
  environment_ = environment;
  jobs_ = &jobs;
  due_ = std::chrono::steady_clock::now() + settings_.period;
  if (!settings_.resume) return;
  const std::optional<std::string> saved = settings_.cache.load(name());
  std::size_t offset = 0;
  Archive reader{[&](void* data, std::size_t bytes) {
    offset += saved->copy(static_cast<char*>(data), bytes, offset);
  }};
  std::size_t done = 0;
  std::size_t all = 0;
  for (Job& job : jobs) {
    if (saved) reader(job);
    done += job.chunks_done.size();
    all += job.chunks.size();
  }
  if (settings_.resumed) settings_.resumed(done, all);
}

void Checkpoint::save_if_due() {
  if (std::chrono::steady_clock::now() >= due_) save();
}

void Checkpoint::end() {
  if (!name_.empty()) save();
}

void Checkpoint::discard() const {
  if (!name_.empty()) settings_.cache.remove(name_);
}

void Checkpoint::save() {
  const std::string& entry = name();
  const auto start = std::chrono::steady_clock::now();
  std::string saved;
  Archive writer{
      [&](void* data, std::size_t bytes) { saved.append(static_cast<char*>(data), bytes); }};
  for (Job& job : *jobs_) writer(job);
  settings_.cache.store(entry, saved);
  const auto now = std::chrono::steady_clock::now();
  due_ = now + std::max(settings_.period, kPeriodPerSave * (now - start));
}

}  // namespace ulpgate
