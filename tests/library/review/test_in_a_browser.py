from rendler.report.html.export import write_html
from rendler.store.run import Run
from tests.support.results import Result, add_result, begin_run, finding, run_of
from tests.support.reviewing import reviewing


def test_a_minor_findings_box_shows_only_while_it_is_chosen(tmp_path, tab):
    shown = "all('.mark').filter((mark) => mark.offsetWidth).map((mark) => mark.dataset.mark)"
    drift = (finding("Drift."),)
    folder = run_of(
        tmp_path / "run", Result("", (finding("Off."),), minor=drift), Result("a", minor=drift)
    )
    with reviewing(folder) as client:
        tab.open(f"{client.url}/pages/0")
        tab.wait("$('.mark.current')")
        assert (tab(shown), tab("$('details.minor').open")) == (["finding-0"] * 2, False)
        tab.press("f")
        assert (tab(shown), tab("$('details.minor').open")) == (["finding-0", "minor-0"] * 2, True)
    with Run(folder) as run:
        write_html(run, tmp_path / "report.html")
    tab.open((tmp_path / "report.html").as_uri())
    tab.click("a[href='#minor-of-1']")
    tab.wait("$('#minor .problem').open")
    assert tab(f"{shown}.includes('minor-0')") is False
    tab.click("#minor [data-jump]")
    assert tab("all('#minor .mark.current').map((mark) => mark.offsetWidth > 0)") == [True] * 2


def test_the_list_by_keyboard_keeps_its_state_in_the_url(client, tab):
    rows = "all('tr[data-item]').map((row) => row.id).join()"
    tab.open(f"{client.url}/pages?review=unreviewed")
    tab.press("/", *"ter /a", "Escape")
    tab.wait(f"{rows} === 'row-1'")
    tab.press("/", *"ter", "Escape")
    tab.wait(f"{rows} === 'row-2,row-1,row-5'")
    assert tab("location.search") == "?q=ter&review=unreviewed"
    tab.press("j", "j", "a")
    tab.wait(f"{rows} === 'row-2,row-5' && document.activeElement.id === 'row-5'")
    tab.press("r", "u")
    tab.wait("$('#last').textContent.includes('Approved /a') && !isSaving")
    tab.wait(f"{rows} === 'row-2,row-5' && document.body.dataset.version.endsWith(' 3')")
    assert (client.listed(review="approved"), client.listed(review="rejected")) == ([1], [])
    tab.press("?")
    assert "Approve and reject" in tab("$('dialog[open]').innerText")


def test_an_open_page_fills_in_and_follows_another_tab(tmp_path, tab):
    results = [Result("", (finding("Off."),)), Result("a")]
    with begin_run(tmp_path / "run", results) as run, reviewing(run.folder) as client:
        tab.open(client.url)
        assert "No problems so far" in tab("$('main').innerText")
        with run.transaction():
            add_result(run, 0, results[0])
        tab.wait("$('.group h3')?.textContent.includes('Off.')")
        client.post("/pages/0/decision", choice="approve")
        tab.wait("$('#decided').textContent.includes('1 of 1')")


def test_a_decision_that_was_not_saved_is_not_shown(client, tab, folder):
    tab.open(f"{client.url}/pages/1")
    (folder / "review.sqlite").write_text("This is no database. " * 10)
    tab.press("a")
    assert "review.sqlite cannot be used" in tab.wait("$('#trouble').innerText")
    assert tab("$('#standing').innerText.trim()") == "Unreviewed"


def test_the_graph_pans_zooms_and_opens_a_page(client, tab):
    card = "#canvas a[href^='/pages/2']"
    width = f'$("{card}").getBoundingClientRect().width'
    tab.open(f"{client.url}/graph")
    before = tab.wait(f"$('#canvas svg') && {width}")
    x, y = tab.middle(card)
    tab.drag((x, y), (x - 20, y - 10), (x - 40, y - 30))
    assert [round(a - b) for a, b in zip((x, y), tab.middle(card), strict=True)] == [40, 30]
    tab.mouse("Wheel", *tab.middle(card), deltaX=0, deltaY=-200)
    tab.wait(f"{width} > {before * 1.3}")
    tab.press("0")
    assert round(tab(width)) == round(before)
    tab.click(card)
    tab.wait("location.pathname === '/pages/2'")
