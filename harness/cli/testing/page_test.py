"""Tests of the HTML report in headless Chromium."""

import html
import json
import re

from gate_test import HOSTILE, edited
from program import LOG, ProgramTest, impl

# Runs after the page's own scripts, and leaves its findings in the document.
PROBE = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const sort = (title) => all("th button").findLast((node) => node.textContent === title).click();
function search(words) {
  byId("search").value = words;
  byId("search").dispatchEvent(new Event("input", { bubbles: true }));
}
const found = {};
%s
document.body.append(element("output", { id: "found" }, JSON.stringify(found)));
</script>"""


class FullPage(ProgramTest):
    def probe(self, script, fragment=""):
        self.write("probe.html", self.read("r.html") + PROBE % script)
        browser = [
            "chromium",
            "--headless",
            "--no-sandbox",  # CI runs as root.
            "--disable-gpu",
            "--disable-background-networking",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            f"--user-data-dir={self.folder / 'browser'}",
        ]
        address = (self.folder / "probe.html").as_uri() + fragment
        page = self.call([*browser, "--dump-dom", address]).stdout
        found = re.search('<output id="found">(.*?)</output>', page)
        self.assertIsNotNone(found, "a script failed")
        return json.loads(html.unescape(found[1]))

    def test_two_runs_can_be_searched_sorted_and_opened(self):
        cases = [LOG, "math/f32/log2", "math/f32/sin"]
        old = self.json("run", *cases)
        new = edited(old, **self.case("run", LOG, *impl("log_40_steps_off"), status=1))
        new["cases"][0]["reason"] = HOSTILE
        new["cases"].reverse()
        files = [self.write("old.json", old), self.write("new.json", new)]
        self.ulpgate("report", *files, "--html", "r.html")
        found = self.probe("""
            found.verdicts = texts("h1 strong");
            found.first = texts("td.name")[0];
            sort("Max ulp"); sort("Max ulp");
            found.upward = texts("td.name");
            search("SINF");
            found.searched = texts("td.name");
            search(""); byId("only-different").click();
            found.different = texts("td.name");
            all("tr.case")[0].click();
            found.plots = all("svg").length;
            found.bounds = all("path.limit").map((path) => path.getTotalLength() > 100);
            found.beyond = all(".panels section").map((part) => !!part.querySelector(".bar.over"));
            found.detail = texts(".detail")[0];
            found.images = all("img").length;
            found.title = document.title;
        """)
        by_error = [case["id"] for case in sorted(new["cases"], key=lambda case: case["max_ulp"])]
        self.assertIn(HOSTILE, found["detail"])
        self.assertIn(f"ulpgate eval {LOG} ", found.pop("detail"))
        wanted = {
            "verdicts": ["PASS", "FAIL"],
            "first": LOG,
            "upward": by_error,
            "searched": ["math/f32/sin"],
            "different": [LOG],
            "plots": 4,
            "bounds": [True, True],
            "beyond": [False, True],
            "images": 0,
            "title": "ulpgate: PASS, FAIL",
        }
        self.assertEqual(found, wanted)

    def test_speed_is_plotted_with_fast_variants_beside_precise_ones(self):
        cases = [LOG, "fast/f32/log", "math/f32/exp"]
        self.ulpgate("bench", *cases, "--benchmark_filter=typical/thr", "--html", "r.html")
        found = self.probe("""
            const counts = () => [".precise", ".fast", ".twins"].map((kind) => all(kind).length);
            found.all = counts();
            found.caption = texts("#speeds .caption")[0].includes("the executor's own");
            const [fast, precise] = all("#speeds svg")[1].querySelectorAll("circle");
            found.shorter = fast.cx.baseVal.value < precise.cx.baseVal.value;
            found.worse = fast.cy.baseVal.value < precise.cy.baseVal.value;
            search("exp");
            found.searched = counts();
            all("tr.case")[0].click();
            found.detail = texts(".detail")[0].includes("PTX instructions");
        """)
        self.assertEqual((found.pop("all"), found.pop("searched")), ([4, 2, 2], [2, 0, 0]))
        self.assertEqual(found, dict.fromkeys(["caption", "shorter", "worse", "detail"], True))

    def test_a_large_report_draws_its_first_rows_and_the_linked_case(self):
        record = self.json("run", LOG)
        record["cases"] = [{**record["cases"][0], "id": f"a/b/{i}"} for i in range(1000)]
        self.ulpgate("report", self.write("r.json", record), "--html", "r.html")
        script = """
            found.before = [all("tr.case").length, all("svg").length];
            byId("more").click();
            found.after = all("tr.case").length;
        """
        self.assertEqual(self.probe(script, "#a/b/999"), {"before": [401, 2], "after": 1000})
