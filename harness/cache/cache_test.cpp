#include "harness/cache/cache.h"

#include <thread>

#include "harness/cache/files.h"
#include "harness/testing/scratch.h"

namespace ulpgate {
namespace {

namespace fs = std::filesystem;

TEST(Cache, ReturnsWhatWasStored) {
  const ScratchFolder scratch;
  const Cache cache(scratch / "a/b");
  const std::string bytes("a\0\r\n\xff", 5);
  EXPECT_EQ(cache.load("key"), std::nullopt);
  cache.store("key", bytes);
  EXPECT_EQ(cache.load("key"), bytes);
}

TEST(Cache, KeysDependOnWhereThePartsDivide) {
  EXPECT_EQ(CacheKey().add("ab").add("c").name(), CacheKey().add("ab").add("c").name());
  EXPECT_NE(CacheKey().add("ab").add("c").name(), CacheKey().add("a").add("bc").name());
  EXPECT_NE(CacheKey().add("a").name(), CacheKey().add("a").add("").name());
}

TEST(Cache, AnyDamageIsAMiss) {
  const ScratchFolder scratch;
  const Cache cache(scratch.path());
  cache.store("key", "value");
  const std::string entry = file_contents(scratch / "key").value_or("");
  ASSERT_FALSE(entry.empty());
  for (std::size_t i = 0; i < entry.size(); ++i) {
    std::string flipped = entry;
    flipped[i] ^= 1;
    for (const std::string& damaged : {flipped, entry.substr(0, i)}) {
      scratch.write("key", damaged);
      EXPECT_EQ(cache.load("key"), std::nullopt) << i;
    }
  }
  scratch.write("other", entry);
  EXPECT_EQ(cache.load("other"), std::nullopt);
}

TEST(Cache, DropsTheEntryUnusedLongest) {
  const ScratchFolder scratch;
  const Cache cache(scratch.path(), 2500);
  const std::string value(1000, 'x');
  int hours = 2;
  for (const char* name : {"used", "unused"}) {
    cache.store(name, value);
    fs::last_write_time(scratch / name,
                        fs::file_time_type::clock::now() - std::chrono::hours(hours--));
  }
  cache.load("used");
  cache.store("new", value);
  cache.store("too large", std::string(2500, 'x'));
  EXPECT_TRUE(cache.load("used") && cache.load("new"));
  EXPECT_FALSE(cache.load("unused") || cache.load("too large"));
}

TEST(Cache, AnUnwritableFolderIsHarmless) {
  const ScratchFolder scratch;
  const Cache cache(scratch.write("file") + "/cache");
  cache.store("key", "value");
  EXPECT_EQ(cache.load("key"), std::nullopt);
}

TEST(Cache, AReaderNeverSeesHalfAnEntry) {
  const ScratchFolder scratch;
  const Cache cache(scratch.path());
  const std::string value(1 << 16, 'x');
  cache.store("key", value);
  const auto rewrite = [&] {
    for (int i = 0; i < 50; ++i) cache.store("key", value);
  };
  const std::jthread first(rewrite), second(rewrite);
  for (int i = 0; i < 200; ++i) ASSERT_TRUE(cache.load("key") == value);
}

TEST(Cache, FollowsTheXdgRules) {
  const ScopedVariable home("HOME", "/home/user"), base("XDG_CACHE_HOME", "/base");
  EXPECT_EQ(Cache::of_user("part").directory(), "/base/ulpgate/part");
  base.set("relative");
  EXPECT_EQ(Cache::of_user("part").directory(), "/home/user/.cache/ulpgate/part");
  home.set("");
  EXPECT_EQ(Cache::of_user("part").directory(), "");
}

}  // namespace
}  // namespace ulpgate
