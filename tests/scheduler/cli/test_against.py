import shutil

from tests.support.command import verdicts
from tests.support.site import Answer, page, redirect


def publish(site, folder, pages):
    site.routes |= {folder + name: markup for name, markup in pages.items()}


def releases(link_to_old=""):
    style = '<link rel="stylesheet" href="a.css"><img src="missing.png">'
    shared = {
        "same": page(style + "same"),
        "a.css": Answer("", type="text/css"),
        "moved": redirect("same"),
    }
    old = {"": page(links=["same", "word", "moved", "gone"]), "word": page("one"), "gone": page()}
    new = {
        "": page(links=["same", link_to_old + "word", "moved", "new"]),
        "word": page("two"),
        "new": page(),
    }
    return shared | old, shared | new


def expected(folder):
    found = {
        "": "match",
        "same": "match",
        "word": "differ",
        "moved": "skipped",
        "new": "differ",
        "gone": "differ",
    }
    return {folder + name: verdict for name, verdict in found.items()}


def test_against_another_site(rendler, site, other_site):
    old, new = releases(link_to_old=f"{other_site.url}/v1/")
    publish(other_site, "/v1/", old)
    publish(site, "/next/", new)
    lines = rendler.run(
        f"{site.url}/next/", "--against", f"{other_site.url}/v1", "--check", status=1
    )
    assert verdicts(lines) == expected("/next/")
    word = lines["/next/word"]
    assert word["reference_url"] == f"{other_site.url}/v1/word"
    assert [each["view"] for each in word["captures"]] == [
        "chromium 1280x800 reference",
        "chromium 1280x800",
    ]
    assert word["comparisons"][0]["findings"][0]["message"] == "The page reads “two”, not “one”."
    assert lines["/next/gone"]["comparisons"][0]["findings"][0]["kind"] == "missing-page"
    assert 404 in [each["status"] for each in lines["/next/same"]["captures"][1]["resources"]]


def test_against_an_earlier_run_on_another_host(rendler, site, other_site):
    old, new = releases()
    publish(other_site, "/build-1/", old)
    publish(site, "/build-2/", new)
    rendler.run(
        f"{other_site.url}/build-1/", "--browser", "firefox", "--viewport", "700x500", out="old"
    )
    other_site.visits.clear()
    lines = rendler.run(f"{site.url}/build-2/", "--against", "old")
    assert verdicts(lines) == expected("/build-2/")
    assert other_site.visits == []
    assert "only in firefox 700x500" in rendler.refusal(
        "run", site.url, "--against", "old", "--browser", "chromium"
    )

    shutil.rmtree(rendler.folder / "old")
    assert (rendler.folder / "run" / lines["/build-2/gone"]["captures"][0]["image"]).is_file()


def test_what_an_earlier_run_never_reached_is_unchecked(rendler, site):
    publish(site, "/", {"": page(links=["a"]), "a": page()})
    rendler.run(site.url, "--browser", "chromium", "--max-pages", 1, out="old")
    assert verdicts(rendler.run(site.url, "--against", "old")) == {"/": "match", "/a": "unchecked"}


def test_a_sitemap_of_the_reference_is_mapped_onto_the_subject(rendler, site, other_site):
    for each in (site, other_site):
        publish(each, "/", {"": page(), "orphan": page()})
    sitemap = f"<urlset><url><loc>{other_site.url}/orphan</loc></url></urlset>"
    (rendler.folder / "sitemap.xml").write_text(sitemap)
    rendler.run(site.url, "--urls", "sitemap.xml", "--against", other_site.url, "--check")
    assert [line["url"] for line in rendler.lines()] == [f"{site.url}/", f"{site.url}/orphan"]


def test_two_sides_that_lead_to_one_address_are_refused(rendler, site, other_site):
    other_site.routes["/"] = page()
    site.routes["/"] = redirect(other_site.url)
    for seed, against in [(site, other_site), (other_site, site)]:
        line = rendler.refusal("run", seed.url, "--against", against.url)
        assert f"Both sides lead to {other_site.url}/" in line


def test_pairs_in_each_browser(rendler, site):
    publish(site, "/", {"a": page("one"), "b": page("one"), "c": page("two")})
    rows = [f"{site.url}/{old};{site.url}/{new}" for old, new in ["ab", "cb", "xy"]]
    (rendler.folder / "pairs.csv").write_text("\n".join(["old;new", *rows]))
    rendler.run("--pairs", "pairs.csv", "--browser", "chromium,firefox")
    lines = rendler.lines()
    assert [line["verdict"] for line in lines] == ["match", "differ", "error"]
    assert [each["subject"] for each in lines[0]["comparisons"]] == [
        "chromium 1280x800",
        "firefox 1280x800",
    ]


def test_two_folders_with_keep_problems(rendler):
    for name, word in [("old", "one"), ("new", "two")]:
        (rendler.folder / name).mkdir()
        twins = [f"{number}.html" for number in range(6)]
        (rendler.folder / name / "index.html").write_text(page(word, links=twins))
        for twin in twins:
            (rendler.folder / name / twin).write_text(page("twin"))
    lines = rendler.run("new", "--against", "old", "--keep", "problems")
    assert list(verdicts(lines).values()) == ["differ"] + ["match"] * 6
    twin = lines["/0.html"]["captures"][1]
    assert (twin["image"], twin["text"]) == (None, None)
    named = {
        each[key]
        for line in lines.values()
        for each in line["captures"]
        for key in ("image", "text", "vdom", "thumbnail")
    }
    run = rendler.folder / "run"
    kept = {str(path.relative_to(run)) for path in run.glob("blobs/*/*")}
    assert named - {None} <= kept
    assert [name.partition(".")[2] for name in kept - named] == ["styles.gz"] * 2
    assert "--keep problems" in rendler.refusal("run", "new", "--against", "run")


def test_a_subject_that_forwards_by_script_does_not_pass_as_itself(rendler, site, other_site):
    other_site.routes["/"] = page("production")
    site.routes["/"] = page(f'<script>location = "{other_site.url}"</script>')
    lines = rendler.run(site.url, "--against", other_site.url, "--check", status=1)
    assert verdicts(lines) == {"/": "unchecked"}
    assert "Both sides lead to" in rendler.printed.stdout


def test_a_site_that_now_leads_to_a_login_has_lost_its_pages(rendler, site):
    publish(site, "/", {"": page(links=["a"]), "a": page()})
    rendler.run(site.url, "--browser", "chromium", out="old")
    publish(site, "/", {"": redirect("/login"), "a": redirect("/login"), "login": page("who?")})
    lines = rendler.run(site.url, "--against", "old")
    assert verdicts(lines) == dict.fromkeys(["/", "/a"], "error")
