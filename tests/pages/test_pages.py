"""The pages of results, as a browser shows them."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from sunkcost import Rules, reproduce, tournament
from sunkcost.lab.studies.report import Report, code

LONG = "density:favour=50.000000000000000000000000000000000000"
CUT_OFF = """[...document.querySelectorAll("th, td, img, pre, p")].filter(each =>
    each.getBoundingClientRect().right > innerWidth || each.scrollWidth > each.clientWidth + 1).length"""
STYLE = "each => getComputedStyle(each)"


def test_a_users_text_stays_text(tmp_path):
    report = Report("mine", "<b>", tmp_path, 2)
    hostile = f"<script>x</script> ![a](b) [c](d) {code('`*a*` <i>')}"
    report.section("<b>", hostile)
    report.table(('"><b>', '"><b>'), [(hostile, hostile), ("a|b", "<b> (<b> to <b>)")])
    report.write()
    page = (tmp_path / "report.html").read_text()
    assert not any(tag in page for tag in ("<script", "<b>", "<img", "<a "))
    assert page.count("<code>`*a*` &lt;i&gt;</code>") == 3 and r"| a\|b |" in report.markdown()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_nothing_is_cut_off_or_too_small_on_a_phone_or_a_desk_in_either_theme(tmp_path):
    many = [LONG, *(f"density:favour={n}" for n in range(2, 9))]
    result = tournament(*many, rules=Rules.load(size="4x4", fleet="3,2"), games=2, workers=1)
    result.write_report(tmp_path / "tournament.html")
    study = reproduce("ladder", tmp_path, games=4, workers=1)
    study.table(("Shots", "Hunting", "Finishing"), [("All", *["+100.00 (+100.00 to +100.00)"] * 2)])
    study.write()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for width, theme in ((375, "dark"), (1280, "light")):
            page = browser.new_page(viewport={"width": width, "height": 700}, color_scheme=theme)
            for name in ("tournament.html", "report.html"):
                page.goto((tmp_path / name).as_uri())
                assert page.locator("td").count() > 30 and page.evaluate(CUT_OFF) == 0
                assert page.eval_on_selector("img", "chart => chart.width / chart.naturalWidth") > 0.45
                style = page.eval_on_selector("img", STYLE)
                assert (style["color"] == "rgb(255, 255, 255)") == (theme == "dark")
                assert ("invert" in style["filter"]) == (theme == "dark")
