"""Causes in the review and the exports."""

import csv
import json
import zipfile
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from msgspec.structs import replace

from rendler.model.causes import Cause, CauseKind
from rendler.report.exports.csv import write_csv
from rendler.report.exports.json import write_json
from rendler.report.exports.junit import write_junit
from rendler.report.exports.scape import write_xml_zip
from rendler.report.html.export import write_html
from rendler.store.run import Run
from tests.support.results import Result, finding, run_of
from tests.support.reviewing import reviewing

BRAND = Cause(
    CauseKind.CSS,
    ":root has --brand: <b>, not blue",
    place="a.css:2",
    rule=":root {\n  --brand: <b>;\n}",
    reference_rule=":root {\n  --brand: blue;\n}",
    is_edit=True,
    confirmed=True,
    group="brand",
)
MESSAGE = "Cause: :root has --brand: <b>, not blue (a.css:2)."


def caused(message, severity=0.5, **more):
    return replace(finding(message, severity=severity), cause=replace(BRAND, **more))


@pytest.fixture
def folder(tmp_path):
    return run_of(
        tmp_path / "run",
        Result("", (caused("The logo is red.", 0.8, confirmed=False),)),
        Result("a", (caused("The link is red.", explains_all=True),), unlisted=("more",)),
        Result("b", (caused("The link is red."),), unlisted=("more",)),
        Result("c", (caused("The menu is red."), finding("It is cut off."))),
    )


def test_findings_with_one_cause_are_one_card_and_one_decision(folder):
    with reviewing(folder) as client:
        brand, other = client.page("/").select(".group")
        client.post("/groups/decision", choice="approve", group="brand")
        # What is not listed goes with it only where undoing the cause has left nothing.
        assert client.listed(review="failing") == [2, 3]
        entry = client.page("/pages/0").select_one(".findings li")
    assert (brand.select_one(".cause").text, other.select(".cause")) == (MESSAGE, [])
    assert "The logo is red." in brand.h3.text
    assert [each.text.strip() for each in brand.select("del, ins")] == [
        "--brand: blue;",
        "--brand: <b>;",
    ]
    assert entry.select_one(".cause").text.startswith("Likely cause: ")


def test_each_export_has_the_cause(folder, tmp_path):
    writers = {"csv": write_csv, "json": write_json, "xml": write_junit, "zip": write_xml_zip}
    with Run(folder) as run:
        for name, write in (writers | {"html": write_html}).items():
            write(run, tmp_path / f"out.{name}")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.DictReader(file))[1]["causes"] == MESSAGE
    shown = json.loads((tmp_path / "out.json").read_text())["pages"][1]["findings"][0]
    assert (shown["group"], shown["cause"]["message"]) == ("brand", MESSAGE)
    failure = ElementTree.parse(tmp_path / "out.xml").findall(".//failure")[1]
    assert failure.get("message") == f"The link is red. {MESSAGE}"
    with zipfile.ZipFile(tmp_path / "out.zip") as files:
        results = [ElementTree.fromstring(files.read(each)) for each in files.namelist()]
    assert MESSAGE in [x.get("cause") for each in results for x in each.iter("finding")]
    report = BeautifulSoup((tmp_path / "out.html").read_text(), "lxml")
    assert report.select_one(".group .cause").text == MESSAGE
