import pytest

from rendler.common.errors import InputError
from rendler.model.findings import Finding, FindingKind
from rendler.report.approvals import read_approvals, write_approvals
from rendler.report.check import check_run
from rendler.store.review import Choice, Review
from rendler.store.run import Run
from tests.support.results import Result, finding, run_of

OTHER = "http://127.0.0.1:4711/"
RED, BLUE = finding("Red."), finding("Blue.")


def approved(folder, *results, **options):
    """The file that approving all of these gives."""
    export(folder, file := folder.with_suffix(".toml"), *results, **options)
    return file


def passes(folder, file, *results, **options):
    run_of(folder, *results, Result("sound"), approvals=read_approvals(file), **options)
    with Run(folder) as run:
        return check_run(run).failure is None


def one(*findings, **more):
    return Result("a", findings, **more)


SAME = {
    "host in an error": (
        one(error="The browser could not load http://site.test/a: site.test refused."),
        one(error=f"The browser could not load {OTHER}a: 127.0.0.1:4711 refused."),
    ),
    "a state": (one(RED, state="menu"),) * 2,
    "one of two is mended": (one(BLUE, RED), one(RED)),
    "an unlisted one is mended": (one(RED, unlisted=("a1", "b2")), one(RED, unlisted=("b2",))),
    "odd characters": (one(finding('"\\\x7f\n\u2028😀')),) * 2,
    "from an executor that names no rule": (one(Finding(FindingKind.COLOR, "Off-brand.")),) * 2,
}
CHANGED = {
    "one more": (one(BLUE), one(BLUE, RED)),
    "past the last finding": (one(RED, unlisted=("a1",)), one(RED, unlisted=("b2",))),
    "status": (one(error="It answered 404."), one(error="It answered 500.")),
    "a state of the page": (one(RED), one(RED, state="menu")),
    "the page of a state": (one(RED, state="menu"), one(RED)),
    "page": (one(RED), Result("b", (RED,))),
    "other words from an executor": tuple(one(Finding(FindingKind.COLOR, x)) for x in "ab"),
}


@pytest.mark.parametrize("case", [*SAME, *CHANGED])
def test_an_approval_fits_the_same_difference_on_another_host(tmp_path, case):
    then, now = {**SAME, **CHANGED}[case]
    file = approved(tmp_path / "then", then)
    assert passes(tmp_path / "now", file, now, site=OTHER) == (case in SAME)


def test_the_file_is_small_moves_with_the_folder_and_keeps_what_a_run_did_not_see(tmp_path):
    red = finding("The footer is red.")
    first = [Result(path, (red,)) for path in "cab"]
    file = approved(tmp_path / "first", *first, site="https://preview.test/41/")
    assert file.read_text().splitlines()[2:] == [
        "format = 2",
        'site = "https://preview.test/41/"',
        "",
        "[[approved]]",
        'kind = "color"',
        'what = "The footer is red."',
        'rule = "made-up"',
        'view = "firefox 1280x800"',
        'element = "footer"',
        "changes = [",
        '  { property = "made up", subject = "The footer is red." },',
        "]",
        *("fingerprints = [", f'  "{red.fingerprints[0]}",', "]"),
        "pages = [",
        *(f'  "/41/{path}",' for path in "abc"),
        "]",
    ]
    assert passes(tmp_path / "moved", file, *first, site="https://preview.test/42/")
    assert passes(tmp_path / "part", file, first[1], Result("b"), site="https://preview.test/41/")
    with Run(tmp_path / "part") as run:
        write_approvals(run, new := tmp_path / "new.toml")
    assert [each.pages for each in read_approvals(new).approved] == [("/41/a", "/41/c")]


def test_a_run_without_a_state_keeps_its_approval_though_the_page_matches(tmp_path):
    file = approved(tmp_path / "first", one(), one(RED, state="menu"))
    assert passes(tmp_path / "plain", file, one())
    with Run(tmp_path / "plain") as run:
        write_approvals(run, new := tmp_path / "new.toml")
    assert [(each.state, each.pages) for each in read_approvals(new).approved] == [
        ("menu", ("/a",))
    ]


def export(folder, file, *results, choice=Choice.APPROVE, **options):
    with Run(run_of(folder, *results, **options)) as run:
        with Review(folder, writing=True) as review:
            pages = [(each.page, each.problems) for each in run.summaries()]
            review.decide(choice, pages, analysis=1, label="", author="reviewer")
        return write_approvals(run, file)


def entries(file):
    return [(each.what, *each.pages) for each in read_approvals(file).approved]


def test_an_export_adds_to_a_file_and_leaves_its_text_alone(tmp_path):
    file = approved(tmp_path / "first", one(RED), Result("b", (RED,)), Result("c", (RED,)))
    before = (file.read_text() + "# until the sale ends\n").replace("\n", "\r\n").encode()
    file.write_bytes(before)
    (link := tmp_path / "link.toml").symlink_to(file)
    for name in ("second", "again"):
        export(tmp_path / name, link, one(RED, BLUE), Result("b"), site=OTHER)
        assert entries(file) == [("Red.", "/a", "/b", "/c"), ("Blue.", "/a")]
        assert file.read_bytes().startswith(before)


def test_a_rejection_withdraws_its_approval_and_no_other(tmp_path):
    file = approved(tmp_path / "first", one(RED, BLUE), Result("b", (RED,)))
    file.write_text(file.read_text().replace('"/b",', '"/b",  # agreed'))
    remark = export(tmp_path / "second", file, one(RED), choice=Choice.REJECT)
    assert entries(file) == [("Blue.", "/a"), ("Red.", "/b")]
    assert "# agreed" in file.read_text()
    assert "Withdrew 1 approval" in remark


@pytest.mark.parametrize(
    ("folder", "findings", "name"),
    [("42/", (RED, BLUE), "/41/a"), ("41/docs/", (BLUE,), "/41/docs/a"), ("x/", (BLUE,), "/x/a")],
)
def test_added_pages_are_named_as_the_file_names_them(tmp_path, folder, findings, name):
    file = approved(tmp_path / "first", one(RED), site=f"{OTHER}41/")
    export(tmp_path / "second", file, one(*findings), site=OTHER + folder)
    assert entries(file) == [("Red.", "/41/a"), ("Blue.", name)]
    assert passes(tmp_path / "third", file, one(*findings), site=OTHER + folder)


@pytest.mark.parametrize("text", ["", 'approved = [{kind="text", what="A", pages=["/z"]}]'])
def test_what_a_run_could_not_judge_of_its_own_file_is_exported(tmp_path, text):
    given = approved(tmp_path / "first", one(RED), Result("b", (BLUE,)))
    given.write_text(given.read_text().replace("firefox", "webkit", 1))
    (file := tmp_path / "other.toml").write_text(text)
    results = one(), Result("b", error="It is down.")
    with Run(run_of(tmp_path / "second", *results, approvals=read_approvals(given))) as run:
        write_approvals(run, file)
    assert entries(file) == [("A", "/z")] * bool(text) + [("Red.", "/a"), ("Blue.", "/b")]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("<<<<<<< HEAD", "line 1"),
        ('[[approved]]\nkind = "text"\nwhat = "A"', "pages"),
        ('[[aproved]]\nkind = "text"', "aproved"),
        ('[[approved]]\nkind = "Text"\nwhat = "A"\npages = ["/"]', "kind of finding"),
        ('site = "here"', "no http"),
        ('[[approved]]\nkind = "color"\nrule = "text-color"\npages = ["/"]', "“text-colour”"),
        ("format = 3\nnew = true", "newer Rendler, in format 3"),
        ('[[approved]]\nkind = "text"\nfingerprints = ["x y"]\npages = ["/"]', "damaged"),
        ('[[approved]]\nkind = "text"\npages = ["/"]', "needs a `rule`"),
        pytest.param("site = " + "[" * 5000, "nested too deeply", id="nested"),
        ('[[approved]]\nkind = "text"\nwhat = "A"\npages = ["a.html"]', "begin with /"),
        ('[[approved]]\nkind = "text"\nwhat = "A"\npages = ["/"]\nlook = "9x9"', "damaged"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, reason):
    (file := tmp_path / "approvals.toml").write_text(text)
    with pytest.raises(InputError, match=reason):
        read_approvals(file)


def test_an_empty_file_approves_nothing_and_warns_of_nothing(tmp_path, caplog):
    (file := tmp_path / "approvals.toml").touch()
    assert not read_approvals(file).approved
    assert not caplog.records


def decide(folder, analysis, choice):
    with Run(folder, analysis) as run, Review(folder, writing=True) as review:
        pages = [(each.page, each.problems) for each in run.summaries()]
        review.decide(choice, pages, analysis=analysis, label="", author="reviewer")


def failures(folder):
    with Run(folder, 1) as first, Run(folder, 2) as second:
        return check_run(first).failure, check_run(second).failure


def test_a_decision_in_one_analysis_leaves_those_of_another(tmp_path):
    for each in (RED, BLUE):
        folder = run_of(tmp_path / "run", one(each))
    decide(folder, 1, Choice.APPROVE)
    assert failures(folder) == (None, "1 page is broken.")
    decide(folder, 2, Choice.APPROVE)
    assert failures(folder) == (None, None)
    with Run(run_of(folder, one(RED, BLUE))) as third:
        assert check_run(third).failure is None
    decide(folder, 2, Choice.REJECT)
    assert failures(folder) == (None, "1 page is rejected.")
