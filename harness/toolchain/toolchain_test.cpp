#include "harness/toolchain/toolchain.h"

#include <gmock/gmock.h>

#include <thread>

#include "harness/testing/scratch.h"

namespace ulpgate {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

class Locate : public ::testing::Test {
 protected:
  Installation locate(const std::string& name) const { return locate_nvrtc(root / name); }
  ScratchFolder root;
};

TEST_F(Locate, FindsAToolkitOrACondaEnvironment) {
  const std::string library = root.write("cuda/targets/any/lib/libnvrtc.so.13.0.88");
  root.write("cuda/targets/any/include/cuda_fp16.h");
  root.write("cuda/targets/any/include/cccl/cuda/std/complex");
  root.write("cuda/include/cuda_fp16.h");
  root.link("cuda/lib/libnvrtc.so.13", library);
  for (const char* name : {"cuda", "cuda/", "cuda/lib", "cuda/lib/libnvrtc.so.13"}) {
    EXPECT_EQ(locate(name).library, library);
    EXPECT_THAT(
        locate(name).include_directories,
        ElementsAre(root / "cuda/targets/any/include", root / "cuda/targets/any/include/cccl"));
  }
}

TEST_F(Locate, GivesEachGenerationOfWheelsItsOwnHeaders) {
  const std::string wheels = "venv/lib/python3.11/site-packages/nvidia/";
  root.write(wheels + "cuda_nvrtc/lib/libnvrtc.so.12");
  root.write(wheels + "cuda_runtime/include/cuda_fp16.h");
  root.write(wheels + "cuda_cccl/include/cuda/std/complex");
  const auto old_headers =
      ElementsAre(root / (wheels + "cuda_runtime/include"), root / (wheels + "cuda_cccl/include"));
  EXPECT_THAT(locate("venv").include_directories, old_headers);

  root.write(wheels + "cu13/lib/libnvrtc.so.13");
  root.write(wheels + "cu13/include/cuda_fp16.h");
  for (const std::string& name : {wheels, wheels + "..", wheels + "cu13"}) {
    EXPECT_THAT(locate(name).include_directories, ElementsAre(root / (wheels + "cu13/include")));
  }
  EXPECT_THAT(locate(wheels + "cuda_nvrtc").include_directories, old_headers);
}

TEST_F(Locate, TakesTheNewestLibraryAndNoUnrelatedHeaders) {
  root.write("lib/libnvrtc.so.12.9.86");
  const std::string newest = root.write("lib/libnvrtc.so.12.10.1");
  root.write("include/math.h");
  EXPECT_EQ(locate("").library, newest);
  EXPECT_THAT(locate("").include_directories, IsEmpty());
}

TEST_F(Locate, SearchesCudaHomeFirst) {
  const std::string library = root.write("lib64/libnvrtc.so.13");
  const ScopedVariable home("CUDA_HOME", root.path());
  EXPECT_EQ(locate_nvrtc("").library, library);
}

TEST_F(Locate, NeverFallsBackFromTheUsersChoice) {
  EXPECT_THAT(message_of<UsageError>([&] { locate(""); }), HasSubstr("no libnvrtc.so"));
  EXPECT_THAT(message_of<UsageError>([&] { locate("absent"); }), HasSubstr("No such file"));
}

TEST(Architecture, ReadsOnlyWellFormedNames) {
  for (const char* name : {"sm_75", "sm_120a", "sm_100f"}) {
    EXPECT_EQ(to_string(parse_architecture(name)), name);
  }
  for (const char* name :
       {"", "90", "sm_", "sm_9", "sm_-90", "sm_90x", "sm_90 ", "sm_99999999999"}) {
    EXPECT_THROW(parse_architecture(name), UsageError) << name;
  }
}

class Compile : public ::testing::Test {
 protected:
  static Source storing(const std::string& value, const std::string& preamble = "") {
    return {
        .main = {"test.cu", preamble + "\n__global__ void k(int* out) { *out = " + value + "; }"}};
  }
  Toolchain make(const Target& target = {}) const {
    return {installation, target, Cache(root / "cache")};
  }
  // Plants a mark in every entry, to tell a hit from a compilation.
  void mark_entries() const {
    const Cache cache(root / "cache");
    std::vector<std::string> names;
    for (const auto& file : std::filesystem::directory_iterator(cache.directory())) {
      names.push_back(file.path().filename());
    }
    for (const std::string& name : names)
      cache.store(name, "cached" + cache.load(name).value_or(""));
  }

  ScratchFolder root;
  Installation installation = locate_nvrtc("");
};

TEST_F(Compile, GivesPtxOrACubinForTheTarget) {
  const Code ptx = make({{80}}).compile(storing("1234"));
  EXPECT_THAT(ptx.ptx, HasSubstr(".target sm_80"));
  EXPECT_THAT(ptx.cubin, IsEmpty());
  const Toolchain toolchain = make({{90, "a"}, CodeForm::cubin});
  const Code cubin = toolchain.compile(storing("1234"));
  EXPECT_THAT(cubin.ptx, HasSubstr(".target sm_90a"));
  EXPECT_THAT(cubin.ptx, HasSubstr("V" + to_string(toolchain.version())));
  EXPECT_THAT(cubin.cubin, StartsWith("\177ELF"));
  EXPECT_EQ(toolchain.compile(storing("1234")).cubin, cubin.cubin);
}

TEST_F(Compile, ReportsErrors) {
  EXPECT_THAT(message_of<CompileError>([&] { make().compile(storing("missing")); }),
              HasSubstr("test.cu(2)"));
  EXPECT_THROW(make({{999}}), UnknownArchitecture);
  installation.library = root.write("libnvrtc.so.13", "text");
  EXPECT_THAT(message_of<RunError>([&] { make(); }), HasSubstr(installation.library));
}

TEST_F(Compile, NeedsHeadersOnlyForSourcesThatIncludeThem) {
  const Source source = storing("sizeof(cuda::std::int8_t) + sizeof(__half)",
                                "#include <cuda_fp16.h>\n#include <cuda/std/cstdint>");
  make().compile(source);
  mark_entries();
  EXPECT_THAT(make().compile(source).ptx, StartsWith("cached"));
  installation.include_directories.clear();
  EXPECT_THAT(make().compile(storing("expf(*out)")).ptx, HasSubstr("ex2.approx"));
  EXPECT_THROW(make().compile(storing("1", "#include <cuda_fp16.hpp>")), CompileError);
}

TEST_F(Compile, SeesEveryChangeToAnIncludedFile) {
  const Toolchain toolchain = make();
  root.write("second/sub/outer.h", " #  inc\\\r\nlude \"inner.h\"\r\n");
  root.write("second/sub/inner.h", "#define VALUE 1111");
  Source source = storing("VALUE", "#include \"embedded.h\"");
  source.headers = {{"embedded.h", "#include <sub/outer.h>"}};
  source.include_directories = {root / "first", root / "second"};
  const auto ptx = [&] { return toolchain.compile(source).ptx; };
  EXPECT_THAT(ptx(), HasSubstr("1111"));
  mark_entries();
  EXPECT_THAT(ptx(), StartsWith("cached"));

  root.write("second/sub/inner.h", "#define VALUE 2222");
  EXPECT_THAT(ptx(), HasSubstr("2222"));
  root.write("first/sub/outer.h", "#define VALUE 3333");
  EXPECT_THAT(ptx(), HasSubstr("3333"));
  source.headers[0].text = "#define VALUE 4444";
  EXPECT_THAT(ptx(), HasSubstr("4444"));
}

TEST_F(Compile, SeesAChangeToAFileThatAMacroNames) {
  Source source = storing("VALUE", "#define FILE <value.h>\n#include FILE");
  source.include_directories = {root.path()};
  for (const std::string value : {"1111", "2222"}) {
    root.write("value.h", "#define VALUE " + value);
    EXPECT_THAT(make().compile(source).ptx, HasSubstr(value));
  }
}

TEST_F(Compile, AcceptsByteOrderMarks) {
  const std::string mark = "\xef\xbb\xbf";
  root.write("outer.h", mark + "#include \"sub/inner.h\"\r\n");
  root.write("sub/inner.h", mark + "#define VALUE 1111");
  Source source = storing("VALUE", mark + "#include \"embedded.h\"");
  source.headers = {{"embedded.h", mark + "#include \"outer.h\""}};
  source.include_directories = {root.path()};
  EXPECT_THAT(make().compile(source).ptx, HasSubstr("1111"));
}

TEST_F(Compile, RebuildsDamagedEntries) {
  const std::string ptx = make().compile(storing("1234")).ptx;
  for (const auto& file : std::filesystem::directory_iterator(root / "cache")) {
    std::filesystem::resize_file(file, file.file_size() / 2);
  }
  EXPECT_EQ(make().compile(storing("1234")).ptx, ptx);
}

TEST_F(Compile, WorksOnSeveralThreads) {
  const Toolchain toolchain = make();
  std::vector<std::jthread> threads;
  for (int value = 7770; value < 7776; ++value) {
    threads.emplace_back([&, text = std::to_string(value)] {
      EXPECT_THAT(toolchain.compile(storing(text)).ptx, HasSubstr(text));
    });
  }
}

}  // namespace
}  // namespace ulpgate
