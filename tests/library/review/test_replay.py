import json

import pytest

from tests.support import warcs
from tests.support.command import Command
from tests.support.reviewing import reviewing
from tests.support.site import Site, page

HOME = "https://archived.test/"
BLOCK = "display: block; height: 100px; background: #00f"
COLOUR = """(() => {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  context.drawImage($("#screen"), -900, -450);
  return [...context.getImageData(0, 0, 1, 1).data].slice(0, 3).map((x) => +(x > 127)).join("");
})()"""
REQUESTS = "$('#requests').textContent"
SHOWS_LINKS = f"{COLOUR.replace('-450', '-50')} === '001'"


@pytest.fixture(scope="module")
def bystander():
    with Site() as site:
        yield site


@pytest.fixture(scope="module")
def archived(tmp_path_factory, bystander):
    """Its second page sends a request to whatever port is typed, and to the bystander."""
    links = (
        f'<a href="/form" target="_blank" style="{BLOCK}"></a><a href="/lost" style="{BLOCK}"></a>'
    )
    green = '<p style="margin-top: 900px; height: 3000px; background: #0f0">Far down</p>'
    form = f"""<form action="/found"><input name="port" autofocus></form><script>
      onkeydown = ({{ key }}) => key !== "!" || !navigator.sendBeacon(
        `http://127.0.0.1:${{document.forms[0].port.value}}/pages/0/decision?choice=approve`);
      fetch("{bystander.url}/fetched"); new WebSocket("ws{bystander.url[4:]}/socket");
    </script>"""
    records = [
        warcs.response(HOME, page(f'{links}<img src="/gone.png" width=90 height=90>{green}')),
        warcs.response(f"{HOME}form", page(form)),
    ]
    with Command(folder := tmp_path_factory.mktemp("archived")) as rendler:
        warcs.write_wacz(folder / "site.wacz", *records, pages=[HOME])
        rendler("qa", "site.wacz", "--out", "run")
    return folder / "run"


def place(tab, x, y):
    """Of a point of the replay's window, in the reviewer's."""
    tab("$('#screen').scrollIntoView({block: 'nearest'})")
    box = tab("$('#screen').getBoundingClientRect()")
    scale = box["width"] / int(tab("$('#screen').dataset.width"))
    return box["x"] + x * scale, box["y"] + y * scale


def test_a_replay_is_scrolled_clicked_and_typed_in_and_reaches_nothing(archived, bystander, tab):
    def arrives(path):
        tab.wait(f"$('#address').textContent === '{HOME}{path}'")

    with reviewing(archived) as client:
        assert f"{HOME}gone.png" in client.page("/").select_one(".group h3").text
        tab.open(f"{client.url}/pages/0")
        tab.press("5")
        tab.wait("$('#screen')?.naturalWidth === 1280")
        tab.wait(f"{REQUESTS}.includes('gone.png')")
        tab.wait(SHOWS_LINKS)  # A page that is not yet painted does not scroll.
        tab.mouse("Wheel", *place(tab, 50, 300), deltaX=0, deltaY=1500)
        tab.wait(f"{COLOUR} === '010'")
        tab.mouse("Wheel", *place(tab, 50, 300), deltaX=0, deltaY=-1500)
        tab.wait(f"{COLOUR} === '111'")

        tab.drag(place(tab, 50, 160))
        arrives("lost")
        tab.wait(f"{REQUESTS}.includes('/lost')")
        assert tab("[$('#elsewhere').hidden, $('#review-this').hidden]") == [False, True]
        tab.click("[data-go=back]")
        arrives("")
        tab.wait(SHOWS_LINKS)
        tab.drag(place(tab, 50, 60))
        arrives("form")
        tab.wait(f"{REQUESTS}.includes('/fetched')")
        tab.drag(place(tab, 50, 18))
        tab.press(*str(client.port), "!")
        tab.wait(f"{REQUESTS}.includes('{client.port}/pages/0/decision?choice=approve')")
        tab.press("Enter")
        arrives(f"found?port={client.port}")
        assert (bystander.visits, client.listed(review="approved")) == ([], [])

        tab.press("Escape", "a")
        tab.wait("$('#standing').innerText.includes('Approved')")


@pytest.mark.slow
def test_a_missing_archive_is_named_and_a_gesture_leads_to_no_file(archived):
    wacz = archived.with_name("site.wacz")
    wacz.rename(moved := wacz.with_suffix(".moved"))
    try:
        with reviewing(archived) as client:
            replay = f"/replays/{client.post('/pages/0/replay', 200).body.decode()}"
            client.post(f"{replay}/gestures", 400, gestures='[{"type": "go", "to": "file:///"}]')
            assert (
                "site.wacz" in json.loads(client.request("GET", f"{replay}/frame").body)["ending"]
            )
    finally:
        moved.rename(wacz)
