import base64
import json

import pytest

from tests.support import warcs
from tests.support.command import Command, wait_until
from tests.support.pictures import opened
from tests.support.reviewing import reviewing
from tests.support.site import Site, page

HOME = "https://archived.test/"
BLOCK = "display: block; height: 100px; background: #00f"
COLOUR = """(() => {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  context.drawImage($("#screen"), -900, -450);
  return [...context.getImageData(0, 0, 1, 1).data].slice(0, 3).map((x) => +(x > 127)).join("");
})()"""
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
      onsubmit = () => navigator.sendBeacon(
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


def test_a_replay_is_scrolled_clicked_and_typed_in_and_reaches_nothing(archived, bystander, tab):
    def arrives(path):
        tab.wait(f"$('#address').textContent === '{HOME}{path}'")

    with reviewing(archived) as client:
        assert f"{HOME}gone.png" in client.page("/").select_one(".group h3").text
        tab.open(f"{client.url}/pages/0")
        tab.press("5")
        tab.wait("$('#screen')?.naturalWidth === 1280")
        tab.wait("$('#missing').textContent.includes('gone.png')")
        tab.wait(SHOWS_LINKS)  # A page that is not yet painted does not scroll.
        box = tab("$('#screen').getBoundingClientRect()")
        x, y, scale = box["x"] + 50, box["y"], box["width"] / 1280
        tab.mouse("Wheel", x, y + 300, deltaX=0, deltaY=1500)
        tab.wait(f"{COLOUR} === '010'")
        tab.mouse("Wheel", x, y + 300, deltaX=0, deltaY=-1500)
        tab.wait(f"{COLOUR} === '111'")

        tab.drag((x, y + 160 * scale))
        arrives("lost")
        tab.wait("$('#missing').textContent.includes('/lost')")
        tab.click("[data-go=back]")
        arrives("")
        tab.wait(SHOWS_LINKS)
        tab.drag((x, y + 60 * scale))
        arrives("form")
        tab.wait("$('#missing').textContent.includes('/fetched')")
        tab.drag((x, y + 18 * scale))
        tab.press(*str(client.port), "Enter")
        arrives(f"found?port={client.port}")
        tab.wait("$('#missing').textContent.includes('choice=approve')")
        assert (bystander.visits, client.listed(review="approved")) == ([], [])

        tab.press("Escape", "a")
        tab.wait("$('#standing').innerText.includes('Approved')")


@pytest.mark.slow
def test_the_replay_window_fits_the_tab_and_a_missing_archive_is_named(archived):
    def frame_with(field, read=str):
        name = client.post("/pages/0/replay", 200, width=1280, height=600).body.decode()
        client.post(f"/replays/{name}/gestures", 400, gestures='[{"type": "go", "to": "file:///"}]')
        ask = lambda: json.loads(client.request("GET", f"/replays/{name}/frame").body)  # noqa: E731
        return wait_until(lambda: (value := ask()[field]) and read(value))

    def fits(picture):  # The first frame may be from before the window got its size.
        return opened(base64.b64decode(picture)).size == (1280, 600)

    with reviewing(archived) as client:
        assert frame_with("picture", fits)
        wacz = archived.with_name("site.wacz")
        wacz.rename(moved := wacz.with_suffix(".moved"))
        try:
            assert "site.wacz" in frame_with("ending")
        finally:
            moved.rename(wacz)
