"""The page of a run, in Chromium."""

import harness
from page_case import MARKUP, PHONE, TEMPLATE, PageCase

ROW = "[data-region]"
SEARCH = "input[type=search]"


class Run(PageCase):
    def run_of_four(self):
        """solve takes 2, 3, 4 and 9 s; halo, 5 s; io, 1 s."""
        self.record("run", *({"io": 1, "solve": seconds, "halo": 5} for seconds in (2, 3, 4, 9)))

    def regions(self, page):
        return page.texts(f"{ROW} .name")

    def chosen(self, page):
        name, = page.texts(".detail h3")
        self.assertEqual(page.texts(f"{ROW}[aria-selected=true] .name"), [name])
        return name

    def figures(self, page, *labels):
        facts = dict(zip(page.texts(".detail dt"), page.texts(".detail dd")))
        return [facts[label] for label in labels]

    def test_sort_and_search(self):
        self.run_of_four()
        page = self.open("run")
        page.click("[role=columnheader] button", "median")
        self.assertEqual(self.regions(page), ["main", "halo", "solve", "io"])
        page.press("Enter")
        self.assertEqual(self.regions(page), ["main", "io", "solve", "halo"])
        page.fill(SEARCH, "SOL")
        self.assertEqual(self.regions(page), ["main", "solve"])
        page.fill(SEARCH, "nothing")
        self.assertEqual(self.regions(page), [])
        page.fill(SEARCH, "")
        self.assertEqual(len(self.regions(page)), 4)

    def test_choosing_a_region(self):
        self.run_of_four()
        page = self.open("run", scheme="dark")
        page.click(".flame button", "halo")
        self.assertEqual(self.chosen(page), "halo")
        page.click(ROW, "solve")
        self.assertEqual(self.chosen(page), "solve")
        self.assertEqual(self.figures(page, "min", "median", "mean", "max", "max at"),
                         ["2.00 s", "3.50 s", "4.50 s", "9.00 s", "rank 3"])
        self.assertEqual(page.texts(".heat-map title"), [
            "Rank 0: 2.00 s", "Rank 1: 3.00 s", "Rank 2: 4.00 s", "Rank 3: 9.00 s"])
        self.assertEqual([bar.split(": ")[1] for bar in page.texts(".histogram title")], ["1"] * 4)

    def test_keyboard(self):
        self.run_of_four()
        page = self.open("run")
        page.click("[role=columnheader] button", "region")
        page.focus("[role=treegrid]")
        for key, name in (("Home", "main"), ("ArrowDown", "halo"), ("End", "solve"),
                          ("ArrowUp", "io"), ("ArrowLeft", "main")):
            page.press(key)
            self.assertEqual(self.chosen(page), name)
        page.press("ArrowLeft")
        self.assertEqual(self.regions(page), ["main"])
        page.press("ArrowRight")
        self.assertEqual(self.regions(page), ["main", "halo", "io", "solve"])

    def test_names_stay_text(self):
        self.record("run", *({MARKUP: 2, TEMPLATE: 9 if rank == 5 else 3} for rank in range(8)))
        page = self.open("run")
        for width in 1280, PHONE:
            page.resize(width)
            for name in MARKUP, TEMPLATE:
                page.click(ROW, name[:12])
                self.assertEqual(page.texts(".detail h3"), [name])
                self.assert_names_stay_text(page)

    def test_of_ten_thousand_regions_few_are_drawn(self):
        self.record("run", {f"r{number}": 1 + number for number in range(9_999)})
        page = self.open("run")
        page.click("[role=columnheader] button", "median")
        self.assertEqual(self.regions(page)[:2], ["main", "r9998"])
        page.focus("[role=treegrid]")
        page.press("End")
        self.assertEqual(self.chosen(page), "r0")
        self.assertLess(len(page.each("main *", "0")), 5_000)
        page.fill(SEARCH, "r5000")
        self.assertEqual(self.regions(page), ["main", "r5000"])

    def test_same_on_any_ranks(self):
        self.run_of_four()
        self.assert_same_page_on_ranks("run")


if __name__ == "__main__":
    harness.main()
