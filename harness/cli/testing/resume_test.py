"""A run that is stopped loses nothing."""

import os
import signal
import subprocess
import time

from program import BUILD, LOG, ProgramTest

SWEEP = ["run", LOG, "--depth", "exhaustive", "--range", "1:1.125", "--device", "cpu"]


class Resume(ProgramTest):
    def start(self, *arguments):
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache")}
        command = [BUILD / "ulpgate", *arguments]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=environment, **pipes)

    def saved(self):
        return [path for path in (self.folder / "cache").glob("ulpgate/runs/*") if not path.suffix]

    def test_a_killed_run_is_finished(self):
        sweep = ["run", LOG, "--depth", "exhaustive", "--device", "cpu", "--range", "1:4"]
        self.write("out.json", "earlier")
        for stop in (signal.SIGINT, signal.SIGKILL):
            with self.start(
                *sweep, "--judge", "mpfr", "--threads", "1", "--resume", "--json", "out.json"
            ) as run:
                said = run.stderr.readline()
                while not self.saved() and run.poll() is None:
                    time.sleep(0.05)
                run.send_signal(stop)
            self.assertIn("no saved progress" if stop == signal.SIGINT else "resuming with", said)
            self.assertEqual(run.returncode, -stop)
            self.assertEqual(self.read("out.json"), "earlier")

    def test_a_full_disk_keeps_the_progress(self):
        with self.start(*SWEEP, "--resume", "--json", "/dev/full") as run:
            self.assertIn("No space", run.stderr.read())
        self.assertEqual(run.returncode, 2)
        with self.start(*SWEEP, "--resume", "--json", "out.json") as run:
            self.assertRegex(run.stderr.read(), r"resuming with (\d+) of \1 ")
        self.assertEqual(run.returncode, 0)
        self.assertIn(self.case(*SWEEP)["digest"], self.read("out.json"))
        self.assertEqual(self.saved(), [])
