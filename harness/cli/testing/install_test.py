"""Tests of each way to install ulpgate. `./dev test --full install fetch` runs them."""

import json
import os
import shutil

from program import BUILD, LOG, ROOT, ProgramTest

JOBS = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))


class InstallTest(ProgramTest):
    def check_program(self, program):
        """It runs from this folder, and can fail."""
        run = [program, "run", LOG, "--device", "cpu"]
        self.assertIn("PASS: 1 pass", self.call([*run, "--html", "page.html"]).stdout)
        self.assertIn(LOG, self.read("page.html"))
        self.call([*run, "--impl", "functions.cu:log_wrong_nan"], status=1)

    def configure(self, example, build, *settings):
        shutil.copytree(example, self.folder / "project", dirs_exist_ok=True)
        if shutil.which("ccache"):
            settings += ("-DCMAKE_CXX_COMPILER_LAUNCHER=ccache",)
        self.call(["cmake", "-S", "project", "-B", build, "-G", "Ninja", *settings])

    def check_example(self, build):
        self.call(["cmake", "--build", build, "--parallel", JOBS], timeout=3600)
        tests = self.call(["ctest", "--test-dir", build, "--verbose"]).stdout
        self.assertIn("0 tests failed out of 2", tests)
        self.assertIn("own/f32/sech", tests)
        header = "project/sech.cuh"
        self.write(header, self.read(header).replace("return 2 *", "return Real(2.00001) *"))
        self.call([f"{build}/gate", "run", "own/f32/sech", "--device", "cpu"], status=1)


class Installed(InstallTest):
    def pack(self, generator):
        self.call(["cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", "."])

    def test_a_project_adds_its_case_through_a_prefix_that_was_moved(self):
        self.call(["cmake", "--install", BUILD, "--prefix", "first"])
        prefix = (self.folder / "first").rename(self.folder / "moved here")
        self.check_program(prefix / "bin/ulpgate")
        for script in prefix.rglob("*.cmake"):
            self.assertNotIn(f"{ROOT}/", script.read_text())
        example = prefix / "share/doc/ulpgate/examples/own-case"
        self.configure(example, "build", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.check_example("build")

    def test_the_tarball(self):
        self.pack("TGZ")
        (tarball,) = self.folder.glob("*.tar.gz")
        self.call(["tar", "--extract", "--strip-components=1", "--file", tarball])
        self.check_program("bin/ulpgate")

    def test_the_debian_packages(self):
        self.pack("DEB")
        (program,) = self.folder.glob("ulpgate_*.deb")
        (headers,) = self.folder.glob("ulpgate-dev_*.deb")
        self.assertIn("libmpfr", self.call(["dpkg-deb", "--field", program, "Depends"]).stdout)
        self.call(["apt-get", "install", "--simulate", program, headers])
        self.call(["dpkg-deb", "--extract", program, "root"])
        self.check_program("root/usr/bin/ulpgate")
        self.call(["dpkg-deb", "--extract", headers, "root"])
        example = self.folder / "root/usr/share/doc/ulpgate/examples/own-case"
        self.configure(example, "build", f"-DCMAKE_PREFIX_PATH={self.folder}/root/usr")


class Fetched(InstallTest):
    def make_repository(self):
        """Of the sources as they are now, committed or not."""
        ignored = shutil.ignore_patterns(".git", ".tools", "build", "build-*", "*_cache")
        shutil.copytree(ROOT, self.folder / "origin", ignore=ignored, symlinks=True)
        git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@invalid"]
        self.call([*git, "init", "--initial-branch=main"])
        self.call([*git, "add", "--all"])
        self.call([*git, "commit", "--no-gpg-sign", "--message=Sources"])
        return f"file://{self.folder}/origin"

    def test_a_project_builds_ulpgate_from_a_git_url(self):
        # A compiler cache needs the same paths each time.
        build = BUILD / "fetched"
        shutil.rmtree(build, ignore_errors=True)
        example = ROOT / "examples/own-case"
        self.configure(example, build, f"-DULPGATE_GIT={self.make_repository()}")
        commands = json.loads((build / "compile_commands.json").read_text())
        self.assertGreater(len(commands), 100)
        self.assertEqual([entry for entry in commands if " -O3 " not in entry["command"]], [])

        # Unoptimised code is much sooner compiled.
        self.configure(example, build, "-DCMAKE_BUILD_TYPE=None")
        self.check_example(build)
        self.check_program(build / "_deps/ulpgate-build/ulpgate")
