"""Pages and states with which each browser's input is tested."""

import threading

from websockets.sync.server import serve

from rendler.model.states import Action, Control, State, Step
from tests.support.site import Answer, page

FORM = page(
    """<button id=a>A</button> <a id=b href=#>B</a> <input id=c value=old> <input id=d type=date>
    <select id=e><option>S<option value=m>Medium</select> <input id=f>
    <p style="height: 3000px"></p><p id=end>End</p><p id=log></p>
    <script>
    const say = (text) => log.append(text + " ")
    a.onclick = (event) => say(`click:${event.isTrusted}`)
    b.addEventListener("mouseenter", (x) => say(`hover:${x.isTrusted}`), {once: true})
    c.onchange = () => say(`typed:${c.value}`)
    d.onchange = e.onchange = ({target}) => say(`chose:${target.value}`)
    f.onfocus = () => say("focus")
    f.onkeyup = (x) => x.key === "b" && say(`key:${x.ctrlKey}:${x.isTrusted}:${f.value}`)
    addEventListener("scroll", () => {
      say("scroll")
      setTimeout(() => log.insertAdjacentHTML("beforeend", "<b>toast</b>"), 3000)
      setTimeout(() => log.lastChild.remove(), 6000)
    }, {once: true})
    </script>"""
)
EVERY_STEP = State(
    "all",
    (
        Step(Action.CLICK, "#a"),
        Step(Action.HOVER, "#b"),
        Step(Action.FILL, "#c", "Zoë@1"),
        Step(Action.PRESS, "Enter"),
        Step(Action.FILL, "#d", "2026-05-04"),
        Step(Action.SELECT, "#e", "Medium"),
        Step(Action.FOCUS, "#f"),
        Step(Action.PRESS, "Control+b"),
        Step(Action.WAIT, 0.01),
        Step(Action.SCROLL, "#end"),
        Step(Action.WAIT_FOR, "#log b"),
    ),
)
EVERY_EVENT = (
    "click:true hover:true typed:Zoë@1 chose:2026-05-04 chose:m focus key:true:true: scroll toast"
)
_RECKLESS = """<form action=/sent method=post></form><form action=/asked></form>
<button aria-expanded=false>Menu</button><p hidden>Opened</p>
<script>
const socket = new WebSocket("ws://127.0.0.1:%d/")
socket.onopen = () => socket.send("loaded")
onpagehide = () => navigator.sendBeacon("/left")
document.querySelector("button").onclick = async () => {
  socket.send("acted")
  new WebSocket(socket.url)
  navigator.sendBeacon("/beacon")
  const methods = ["POST", "PUT", "DELETE", "HEAD", "GET"]
  const requests = methods.map((method) => fetch(`/${method}`, {method}))
  await Promise.allSettled([...requests, fetch("/delete?id=1")])
  document.querySelector("p").hidden = false
  document.forms[0].submit()
  document.forms[1].requestSubmit()
  open("/popup")
  location.href = "/elsewhere"
}
</script>"""


def explored(label, tag="button", action=Action.CLICK):
    return State(label, (Step(action, Control(label, 0, tag, "", action)),))


def assert_explores_harmlessly(site, render):
    """`render` takes a URL and a state."""
    heard = []

    def listen(connection):
        connection.send("hello")
        heard.append("connected")
        heard.extend(connection)

    with serve(listen, "127.0.0.1", 0, close_timeout=0) as sockets:
        threading.Thread(target=sockets.serve_forever, daemon=True).start()
        site.routes |= {
            "/reckless": page(_RECKLESS % sockets.socket.getsockname()[1]),
            "/GET": Answer(""),
        }
        site.visits.clear()
        rendering = render(site.url + "/reckless", explored("Menu"))
    assert (rendering.text, rendering.url) == ("Menu\nOpened", site.url + "/reckless")
    assert (rendering.acted.has_opened, rendering.acted.refused) == (True, True)
    assert sorted(site.paths()) == ["/GET", "/HEAD", "/reckless"]
    assert heard == ["connected", "loaded"], heard
