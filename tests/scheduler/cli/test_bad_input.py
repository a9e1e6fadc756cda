import pytest

from tests.support.site import closed_port_url, page

URL = closed_port_url()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["run"], "Nothing to check"),
        (["run", "ftp://a.test/"], "neither an http(s) URL nor a file"),
        (["run", "missing.html"], "neither an http(s) URL nor a file"),
        (["run", "./\x1b[2J\nx"], "“./ [2J x”"),
        (["run", "."], "holds no HTML files"),
        (["run", "notes.txt"], "use --urls"),
        (["run", "http://me:secret@a.test/"], "password"),
        (["run", "--urls", "missing.txt"], "missing.txt cannot be read: No such file"),
        (["run", "--urls", "notes.txt"], "notes.txt, line 1"),
        (["run", URL, "--pairs", "notes.txt"], "--pairs names all pages"),
        (["run", URL, "--viewport", "big"], "WIDTHxHEIGHT"),
        (["run", URL, "--browser", "opera"], "opera is not known"),
        (["run", URL, "--browser", "firefox,firefox"], "twice"),
        (["run", URL, "--include", "("], "--include"),
        (["run", URL, "--hide", "a["], "not a CSS selector"),
        (["run", URL, "--timeout", "nan"], "--timeout"),
        (["run", URL, "--max-pages", "0"], "1 or more"),
        (["run", URL, "--max-page", "1"], "--max-pages"),
        (["run", URL, "--out", "."], "holds something else"),
        (["run", URL, "--against", "no/such/run"], "no/such/run"),
        (["run", URL, "--against", ""], "give a site, a folder, a run or an archive"),
        (["run", "--urls", "a", "--urls=b"], "--urls takes one value, and is given 2 times"),
        (["vdom", URL, "--output", "a", "--outfile", "b"], "--output takes one value"),
        (["check", ".", "--config", "a", "--config", "a"], "--config takes one value"),
        (["run", URL, "--login", "/dev/zero"], "is a device or a pipe"),
        (["run", URL, "--script", "/dev/zero"], "/dev/zero is larger than 10 MB"),
        (["resume", "."], "not a Rendler run"),
        (["graph"], "no run under rendler-runs/"),
        (["diff", "notes.txt", "notes.txt"], "notes.txt is not a PNG"),
        (["diff", "missing.png", "notes.txt"], "missing.png cannot be read: No such file"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(rendler, arguments, complaint):
    (rendler.folder / "notes.txt").write_text("some notes")
    assert complaint in rendler.refusal(*arguments)
    assert [path.name for path in rendler.folder.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("max-page = 3", "max-page is not an option. Did you mean max-pages?"),
        ("depth = [1, 2]", "depth takes one plain value"),
        ("depth = 1.5", "rendler.toml: depth: “1.5”: give a whole number"),
        ("max-pages = 1\nmax_pages = 2", "max-pages is given twice"),
        ("depth 3", "not valid TOML"),
    ],
)
def test_a_bad_rendler_toml_is_named(rendler, settings, complaint):
    (rendler.folder / "rendler.toml").write_text(settings)
    assert complaint in rendler.refusal("run", URL)


@pytest.mark.parametrize(
    ("option", "limit"),
    [("--cookies", 50), ("--approvals", 50), ("--config", 10), ("--login", 10), ("--urls", 200)],
)
def test_a_huge_file_is_refused(rendler, option, limit):
    with (rendler.folder / "huge").open("wb") as file:
        file.truncate(3_000_000_000)
    assert f"huge is larger than {limit} MB" in rendler.refusal("run", URL, option, "huge")


def test_a_seed_or_reference_that_does_not_answer(rendler, site):
    site.routes["/"] = page()
    dead = closed_port_url()
    for arguments in ([dead], [site.url, "--against", dead]):
        assert f"{dead}/ does not answer" in rendler.refusal("run", *arguments, status=3)
    assert list(rendler.folder.iterdir()) == []


def test_missing_programs_come_with_the_way_to_get_them(rendler):
    rendler.environment |= dict.fromkeys(("PATH", "PLAYWRIGHT_BROWSERS_PATH"), str(rendler.folder))
    assert "No browser is installed" in rendler.refusal("run", URL, status=3)
    assert "Firefox is not installed" in rendler.refusal("demo", "--browser", "firefox", status=3)
    advice = rendler("doctor", status=3).stdout.splitlines()[-2]
    assert "firefox" in advice
    assert "graphviz" in advice
