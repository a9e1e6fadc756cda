"""Timers and animations are brought to their end, and a page does the same each time."""

import time

import pytest

from rendler.model.views import BrowserType
from tests.support.pictures import opened
from tests.support.site import Answer, page

PINNED = {"clock": 1_700_000_000, "seed": 1}
SAY = "<script>say = (text) => document.body.append(`${text} `)</script>"
BARE = "<style>body { margin: 0 } canvas { display: block }</style>"


def scripted(script, body="", head=""):
    return page(f"{body}<script>{script}</script>", head=head + SAY)


def test_timers_and_animations_of_ten_seconds_reach_their_end(render):
    script = """
        const count = (element, step) => requestAnimationFrame(function next(time) {
            if ((element.textContent = step(time)) < 500) requestAnimationFrame(next) });
        count(byFrames, () => +byFrames.textContent + 1);
        count(byTime, (time) => Math.min(500, Math.round(time / 20)));
        const began = Date.now();
        count(byDate, () => Math.min(500, Date.now() - began));
        let ticks = 0;
        const id = setInterval(() => ++ticks == 3 && (clearInterval(id), say("ticks")), 3000);
        setTimeout(() => say("timer"), 10000);
        setTimeout("say('string')", 1);
        clearTimeout(setTimeout(() => say("cleared"), 5));
        setTimeout(() => { throw new Error("the next ones still fire") }, 7);
        (async () => { for (let n = 0; n < 40; n++) await new Promise((go) => setTimeout(go, 100));
            say("awaited") })();
        document.body.animate({opacity: [0.5, 1]}, 6000).finished.then(() => say("animated"));
        for (const until = Date.now() + 300; Date.now() < until; );"""
    rendering = render(scripted(script, "<p id=byFrames>0<p id=byTime><p id=byDate></p>"))
    assert rendering.text.split() == ["500"] * 3 + [
        "string",
        "awaited",
        "animated",
        "ticks",
        "timer",
    ]


def test_a_page_shows_the_same_time_random_numbers_and_frame_at_each_load(render):
    script = """say(new Date().toISOString()); say(Math.random());
        secure.title = crypto.randomUUID();
        setInterval(() => (clock.textContent = Date.now()), 1000);
        const pen = canvas.getContext("2d");
        requestAnimationFrame(function draw(time) {
            pen.fillRect(Math.random() * 300, time % 150, 2, 2);
            requestAnimationFrame(draw) })"""
    markup = scripted(script, "<canvas id=canvas></canvas><p id=clock><p id=secure title=x></p>")
    first, again = render(markup, **PINNED), render(**PINNED)
    assert first.text.startswith("1700000011000\n2023-11-14T22:13:20.000Z 0.")
    assert (first.text, first.png) == (again.text, again.png)


def test_secure_random_numbers_and_lasting_cookies_are_left_alone(render):
    script = """const inAnHour = new Date(Date.now() + 3600e3).toUTCString();
        document.cookie = `kept=1; expires=${inAnHour}`;
        document.cookie = `gone=1; expires=${new Date(Date.now() - 1000).toUTCString()}`;
        say(document.cookie); say(crypto.getRandomValues(new Uint32Array(2)))"""
    first, again = render(scripted(script), **PINNED).text, render(**PINNED).text
    assert first != again
    assert first.split()[:-1] == ["kept=1"]


def test_the_clock_waits_for_a_request_so_that_it_does_not_time_out(render, site):
    site.routes["/data"] = Answer("data", delay=1.5)
    script = """const stop = new AbortController();
        setTimeout(() => fetch("/data", stop).then((x) => x.text()).then(say, say), 2500);
        setTimeout(() => stop.abort(), 2600)"""
    assert render(scripted(script)).text == "data"


def test_timers_in_a_frame_from_another_origin_reach_their_end(render, other_site):
    other_site.routes["/"] = scripted("setTimeout(() => say(new Date().getSeconds()), 8000)")
    body = f"<iframe src={other_site.url}></iframe>"
    assert render(scripted("onmessage = () => say('heard')", body), **PINNED).text == "28"


def test_timers_of_a_document_that_a_script_writes_reach_their_end(render):
    written = "<body><script>setTimeout(() => say(`written`), 3000)<\\/script>"
    script = f"onload = () => (document.open(), document.write('{written}'), document.close())"
    assert render(scripted(script)).text == "written"


def test_a_chart_that_is_drawn_only_while_in_view_is_in_the_screenshot(render):
    script = """const pen = chart.getContext("2d");
        new IntersectionObserver(([{isIntersecting}]) => {
            pen.clearRect(0, 0, 300, 150);
            clearTimeout(chart.timer);
            if (isIntersecting) chart.timer = setTimeout(() => pen.fillRect(0, 0, 300, 150), 900);
        }).observe(chart)"""
    gap = "<div style='height:3000px'></div>"
    rendering = render(scripted(script, f"{gap}<canvas id=chart></canvas>{gap}", BARE))
    assert opened(rendering.png).getpixel((50, 3050)) == (0, 0, 0)


def test_what_a_timer_reveals_far_down_is_scrolled_to(render_in):
    script = """setTimeout(() => (chart.hidden = false), 3000);
        new IntersectionObserver(([x]) => x.isIntersecting && setTimeout(say, 900, "drawn"))
            .observe(chart)"""
    body = "<div style='height:3000px'></div><p id=chart hidden>chart</p>"
    assert render_in(BrowserType.CHROMIUM, scripted(script, body)).text.split() == [
        "chart",
        "drawn",
    ]


def test_what_lies_between_two_screens_is_revealed_by_an_observer_with_a_margin(render):
    script = """const options = {rootMargin: "-20% 0px"};
        new IntersectionObserver(([x]) => x.isIntersecting && say("drawn"), options).observe(it)"""
    body = "<div style='height:1580px'></div><div id=it>.</div><div style='height:2000px'></div>"
    assert "drawn" in render(scripted(script, body, BARE)).text


def test_an_endless_list_stops_loading(render_in):
    script = """let isInView = false;
        new IntersectionObserver(([entry]) => (isInView = entry.isIntersecting)).observe(end);
        setInterval(() => isInView && list.append(list.firstChild.cloneNode(true)), 1500)"""
    body = "<div id=list><p style='height:2000px'>item</p></div><div id=end>end</div>"
    assert 2 <= render_in(BrowserType.CHROMIUM, scripted(script, body)).text.count("item") <= 3


def test_a_closed_shadow_root_is_read_and_stays_closed_to_the_page(render):
    script = """const root = host.attachShadow({mode: "closed"});
        root.innerHTML = `<style>@keyframes a { from { background: red } }</style>
            <p style="margin: 0; height: 50px; animation: a 1s infinite">inside</p>`;
        say(host.shadowRoot); say(root.mode)"""
    rendering = render(scripted(script, "<div id=host></div>", BARE))
    assert rendering.text == "inside\nnull closed"
    assert "inside" in rendering.vdom
    assert opened(rendering.png).getpixel((500, 25)) == (255, 0, 0)


@pytest.mark.parametrize(
    "turn",
    ["setInterval(next, 3000)", "(function on() { setTimeout(() => (next(), on()), 7000) })()"],
)
def test_a_carousel_stays_at_its_first_slide(render_in, turn):
    script = f"""let n = 1; const next = () => (slide.textContent = `slide-${{++n}}`); {turn};
        setTimeout(() => say("late"), 500)"""
    rendering = render_in(BrowserType.CHROMIUM, scripted(script, "<p id=slide>slide-1</p>"))
    assert rendering.text.split() == ["slide-1", "late"]
    assert "slide-2" in rendering.brief_text


def test_a_slow_poll_is_no_carousel(render_in, site):
    site.routes["/data"] = "data"
    script = "setInterval(async () => (p.textContent = await (await fetch('/data')).text()), 5000)"
    assert render_in(BrowserType.CHROMIUM, scripted(script, "<p id=p>none</p>")).text == "data"


@pytest.mark.parametrize(
    ("move", "target"), [("location = '/next'", "/next"), ("location.reload()", "/")]
)
def test_a_page_that_navigates_on_a_slow_timer_is_captured_before_that(render, site, move, target):
    site.routes["/next"] = page("next")
    rendering = render(
        scripted(f"setTimeout(() => say('here'), 900); setTimeout(() => {move}, 5000)")
    )
    assert (rendering.text, rendering.links) == ("here", (site.url + target,))
    assert rendering.brief_text[f"→{target}"] >= 2


def test_the_words_of_a_toast_that_has_gone_are_kept(render):
    script = "setTimeout(() => (toast.remove(), advert.remove()), 4000)"
    body = "<p>Cart</p><p id=toast>Payment failed</p><p id=advert>Buy</p>"
    rendering = render(scripted(script, body), mask=("#advert",))
    assert (rendering.text, rendering.brief_text) == ("Cart", {"Payment": 4, "failed": 4})


def test_a_costly_animation_gets_fewer_frames_and_others_all_of_theirs(render_in):
    script = """let [costly, cheap] = [0, 0];
        const real = () => new Event("now").timeStamp;
        requestAnimationFrame(function draw() {
            for (const until = real() + 40; real() < until; );
            costly++; requestAnimationFrame(draw) });
        requestAnimationFrame(function count() { if (++cheap < 400) requestAnimationFrame(count) });
        setTimeout(() => say(`${costly < 100} ${cheap}`), 10000)"""
    assert render_in(BrowserType.CHROMIUM, scripted(script)).text == "true 400"


def test_a_script_of_the_users_can_wait_for_a_timer(render):
    script = "await new Promise((go) => setTimeout(go, 50)); setTimeout(() => say('after'), 5000)"
    assert render(scripted(""), script=script).text == "after"


def test_without_a_clock_a_page_begins_at_the_real_time(render_in):
    before = time.time()
    shown = int(render_in(BrowserType.CHROMIUM, scripted("say(Date.now())")).text) / 1000
    assert before - 1 <= shown <= time.time()


@pytest.mark.parametrize("kind", ["webgl", "webgl2"])
def test_what_webgl_draws_is_in_the_screenshot(render, kind):
    script = f"""const gl = c.getContext("{kind}");
        gl.clearColor(0, 0, 1, 1);
        gl.clear(gl.COLOR_BUFFER_BIT);"""
    rendering = render(scripted(script, "<canvas id=c></canvas>", BARE))
    assert opened(rendering.png).getpixel((50, 50)) == (0, 0, 255)


def test_elements_that_are_named_by_the_time_get_different_names(render):
    script = """onload = async () => {
        for (let n = 0; n < 3; n++) {
            const id = `diagram-${Date.now()}`;
            document.body.appendChild(document.createElement("p")).id = id;
            await null;
            document.getElementById(id).append("drawn");
        } }"""
    assert render(scripted(script), **PINNED).text.split() == ["drawn"] * 3
