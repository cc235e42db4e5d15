"""Runs the real programs, as a user would, each test in an empty folder of its own."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import jsonschema

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
BUILD = Path(os.environ.get("ULPGATE_BINARY_DIR", ROOT / "build")).resolve()
SCHEMA = json.loads((ROOT / "docs/record.schema.json").read_text())
LOG = "math/f32/log"


def validate(document, kind="record"):
    """Checks a document against the published schema, which must describe each of its keys."""

    def closed(node):
        if isinstance(node, list):
            return [closed(item) for item in node]
        if not isinstance(node, dict):
            return node
        node = {key: closed(value) for key, value in node.items()}
        return {**node, "additionalProperties": False} if "properties" in node else node

    schema = {**closed(SCHEMA), "$ref": f"#/$defs/{kind}"}
    jsonschema.Draft202012Validator(schema).validate(document)


def impl(symbol):
    return ["--impl", f"functions.cu:{symbol}"]


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        shutil.copy(HERE / "functions.cu", self.folder)

    def call(self, command, status=0, timeout=300, **options):
        environment = {
            **os.environ,
            "PATH": f"{BUILD}:{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(BUILD / "test-cache"),
        }
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=environment,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
            check=False,
            **options,
        )
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}{done.stderr}")
        return done

    def ulpgate(self, *arguments, status=0):
        if arguments[0] in ("run", "eval", "search", "bench") and "--device" not in arguments:
            arguments += ("--device", "cpu")
        return self.call(["ulpgate", *arguments], status)

    def json(self, *arguments, status=0):
        """What a command writes with --json -."""
        document = json.loads(self.ulpgate(*arguments, "--json", "-", status=status).stdout)
        if arguments[0] not in ("list", "devices", "cross-check"):
            validate(document, "diff" if arguments[0] == "diff" else "record")
        return document

    def case(self, *arguments, status=0):
        (only,) = self.json(*arguments, status=status)["cases"]
        return only

    def refused(self, message, *arguments):
        done = self.ulpgate(*arguments, status=2)
        self.assertIn(message, done.stderr)
        return done

    def write(self, name, content):
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (self.folder / name).write_bytes(text.encode())
        return name

    def read(self, name):
        return (self.folder / name).read_text()
