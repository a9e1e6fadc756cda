import pytest
from msgspec.structs import replace

from rendler.model.captures import Resource
from rendler.substitutes import addresses
from rendler.substitutes.blank import blank_reason, no_route_reason
from rendler.substitutes.logins import login_prompt
from rendler.substitutes.notices import bot_check_reason, soft_404_reason
from rendler.substitutes.summary import Block, Field, Shape, Summary

URL = "http://a.test/orders"
PROSE = "Our anvils are forged by hand in Ohio, and we ship them to workshops in forty countries."
EMAIL, PASSWORD = Field("email"), Field("password")
PICTURE, TEAL_BOX = Shape("picture", 600, 400), Shape("box", 200, 100, "rgb(0, 128, 128)")
GREY_BAR = Shape("box", 600, 20, "rgb(229, 231, 235)")


def heading(text, size=32):
    return Block(text, "heading", size)


def button(text):
    return Block(text, "button")


def link(text):
    return Block(text, "link")


def showing(*parts, url=URL, **more):
    parts = [Block(each) if isinstance(each, str) else each for each in parts]
    blocks, fields, shapes = (
        tuple(each for each in parts if isinstance(each, kind)) for kind in (Block, Field, Shape)
    )
    return Summary(url=url, blocks=blocks, fields=fields, shapes=shapes, **more)


@pytest.mark.parametrize(
    "words",
    [
        "404",
        "404 Not Found",
        "Error 404 - Page Not Found",
        "Oops! That page can\u2019t be found.",
        "Sorry, we couldn't find the page you're looking for.",
        "The page you were looking for doesn't exist.",
        "404: This page could not be found.",
        "Product not found",
        "Seite nicht gefunden",
        "Die Seite, die Sie suchen, existiert leider nicht.",
        "Désolé, cette page n'existe pas.",
        "Page introuvable",
        "Página no encontrada",
        "Página não encontrada",
        "Pagina non trovata",
        "Pagina niet gevonden",
        "Nie znaleziono strony",
        "Sidan hittades inte",
        "Sayfa bulunamad\u0131",
        "Страница не найдена",
        "お探しのページは見つかりませんでした。",
        "页面不存在",
        "페이지를 찾을 수 없습니다",
        "الصفحة غير موجودة",
    ],
)
def test_a_page_that_says_it_is_not_found_is_a_soft_404(words):
    assert soft_404_reason(URL, showing(heading(words), PROSE, link("Home")))
    assert soft_404_reason(URL, showing(PROSE, title=f"{words} | Acme"))
    assert soft_404_reason(URL, showing(words))


@pytest.mark.parametrize(
    "page",
    [
        showing(heading("How to fix page not found errors"), PROSE),
        showing(heading("Page not found: a short history"), PROSE),
        showing(heading("404 Not Found"), *[PROSE] * 9),
        showing(heading("Errors"), "A server says “Page not found” if it lacks one."),
        showing(heading("Status codes"), Block("404", "item"), Block("Page not found", "item")),
        showing("Orders today", Block("404", size=40)),
        showing(heading("Why they matter"), "Page not found. Nobody likes that.", *[PROSE] * 5),
        showing(heading("Room 404"), PROSE),
        showing(heading("No results found"), "We couldn't find any products for “anvil”."),
        showing(heading("Nothing found"), "Sorry, but nothing matched your search terms."),
    ],
)
def test_an_article_about_404s_is_no_soft_404(page):
    assert soft_404_reason(URL, page) is None


def test_a_soft_404_may_be_long_if_its_title_says_so_too():
    page = showing(heading("Page not found"), is_long=True)
    assert soft_404_reason(URL, page) is None
    assert soft_404_reason(URL, replace(page, title="404 | Acme"))


def test_a_sites_own_404_page_is_a_soft_404_only_in_anothers_place():
    own = showing(heading("Page not found"), url="http://a.test/404.html")
    assert soft_404_reason(own.url, own) is None
    assert "leads to http://a.test/404.html" in soft_404_reason(URL, own).text
    assert soft_404_reason("http://a.test/search?q=x", showing(heading("Not found"))) is None


@pytest.mark.parametrize(
    "page",
    [
        showing(heading("a.test"), "Verifying you are human. This may take a few seconds."),
        showing(heading("Checking your browser before accessing a.test.")),
        showing(heading("Please verify that you're not a robot"), Field("checkbox")),
        showing(heading("Making sure you're not a bot!"), PROSE),
        showing("Enter the characters you see below", Field("text"), button("Continue")),
        showing("Bitte bestätigen Sie, dass Sie ein Mensch sind."),
        showing(title="Just a moment..."),
        showing(heading("Access Denied"), "You lack permission.", "Reference #18.2d351ab8.15573"),
        showing(Shape("picture", 1280, 800, source="https://geo.captcha-delivery.com/captcha/")),
    ],
)
def test_a_check_for_bots_is_known(page):
    assert bot_check_reason(page)


@pytest.mark.parametrize(
    "page",
    [
        showing(heading("How sites verify you are human"), "They ask “Are you a robot?”"),
        showing(heading("Are you a robot?"), *[PROSE] * 9),
        showing(heading("Newsletter"), EMAIL, "I'm not a robot", button("Subscribe")),
    ],
)
def test_an_article_on_bots_and_a_form_with_a_captcha_are_no_check(page):
    assert bot_check_reason(page) is None


@pytest.mark.parametrize(
    "page",
    [
        showing(),
        showing("Loading…"),
        showing("Wird geladen …", Shape("picture", 120, 40)),
        showing(heading("Orders"), link("Home"), has_loading_indicator=True),
        showing(Shape("box", 40, 40, "rgb(0, 0, 255)", is_animated=True)),
        showing("Getting things ready…", "40%", "© 2026 Acme", has_loading_indicator=True),
        showing(GREY_BAR, GREY_BAR),
        showing(Shape("box", 1280, 56, "rgb(0, 0, 128)")),
        showing(Block("Acme", in_surround=True), has_empty_mount=True),
        showing(heading("Something went wrong."), button("Try again")),
    ],
)
def test_a_page_without_content_is_an_error_after_a_failed_script(page):
    is_plain = not (page.blocks or page.shapes)
    failed = [Resource("http://a.test/app.js?v=1", "script", 404)]
    assert (
        "a.test/app.js failed: 404 Not Found" in blank_reason(page, failed, is_plain=is_plain).text
    )
    tracker = [Resource("https://www.googletagmanager.com/gtm.js", "script", 404)]
    assert blank_reason(page, tracker, is_plain=is_plain) is None


@pytest.mark.parametrize(
    "page",
    [
        showing("Hello"),
        showing("42"),
        showing(PICTURE, has_loading_indicator=True),
        showing(TEAL_BOX),
        showing(GREY_BAR),
        showing(heading("Loading docks"), PROSE),
        showing(heading("Loading docks")),
        showing(PROSE, "Loading…"),
        showing(Block("Acme", in_surround=True)),
        showing(Field("search")),
    ],
)
def test_a_page_with_content_is_sound_after_a_failed_script(page):
    assert blank_reason(replace(page, script_error="a script threw"), [], is_plain=False) is None


def test_a_blank_page_is_put_down_to_a_script_before_data_and_never_to_a_report():
    report, data = (Resource(f"http://a.test/{x}", "fetch", 404) for x in ("telemetry", "orders"))
    script = Resource("http://a.test/app.js", "script", 404)
    assert "app.js" in blank_reason(showing(), [report, data, script], is_plain=True).text
    assert "orders" in blank_reason(showing(), [report, data], is_plain=True).text
    threw = showing(script_error="a script threw")
    assert "a script threw" in blank_reason(threw, [report], is_plain=True).text


def test_an_empty_or_loading_page_is_blank_even_without_a_failed_script():
    assert blank_reason(showing(has_markup=False), [], is_plain=True)
    assert blank_reason(showing(has_scripts=True, has_empty_mount=True), [], is_plain=True)
    assert blank_reason(showing("Loading…", has_scripts=True), [], is_plain=False)
    assert blank_reason(showing(has_scripts=True), [], is_plain=True) is None


@pytest.mark.parametrize(
    "page",
    [
        showing(PASSWORD),
        showing(heading("Acme"), "User name", Field("text"), PASSWORD, button("Go")),
        showing(heading("Sign in"), PROSE, PROSE, EMAIL, PASSWORD, offers_logout=True),
        showing(heading("Login"), EMAIL, PASSWORD, heading("Register"), EMAIL, PASSWORD),
        showing(heading("Welcome back"), EMAIL, button("Continue")),
        showing(heading("Acme"), Field("text", "id username"), button("Next")),
        showing(heading("Acme"), "Enter your email to continue", EMAIL, button("Continue")),
        showing(heading("Anmelden"), EMAIL, button("Weiter")),
        showing(heading("Acme"), link("Continue with Google"), button("Sign in with SSO")),
        showing(heading("Members"), "Please log in to view this page.", link("Log in")),
        showing(Shape("picture", 400, 500, source="https://id.test/login?app=1")),
        showing(PROSE, url="http://sso.test/authorize?next=orders"),
    ],
)
def test_a_login_is_a_wall_only_at_another_pages_url(page):
    assert login_prompt(URL, page, is_logged_in=False)
    assert login_prompt("http://a.test/login", page, is_logged_in=True) is None


@pytest.mark.parametrize(
    "page",
    [
        showing(heading("Acme"), link("Sign in")),
        showing(heading("Acme"), PROSE, PROSE, heading("Sign in", 20), EMAIL, PASSWORD),
        showing(heading("Acme"), replace(PASSWORD, in_surround=True)),
        showing(heading("Acme"), *[PICTURE] * 4, EMAIL, PASSWORD, button("Sign in")),
        showing(heading("Newsletter"), EMAIL, button("Subscribe"), link("Sign in")),
        showing(heading("Where shall we send the receipt?"), EMAIL, button("Continue")),
        showing(heading("Create an account"), EMAIL, PASSWORD, button("Sign up")),
        showing(heading("Confirm your password"), PASSWORD, offers_logout=True),
        showing(heading("Login"), PROSE),
    ],
)
def test_a_page_with_a_field_or_a_link_to_log_in_is_no_wall(page):
    assert login_prompt(URL, page, is_logged_in=False) is None


def test_with_a_login_any_password_field_shows_that_it_is_lost():
    page = showing(is_long=True, has_password_field=True)
    assert login_prompt(URL, page, is_logged_in=True)
    assert login_prompt(URL, page, is_logged_in=False) is None


@pytest.mark.parametrize(
    ("test", "fitting", "others"),
    [
        (
            addresses.is_login,
            "login-v2.html de/anmelden session/new index.php?title=Special:UserLogin #/sign-in",
            "orders?next=/login blog/design-in-context auth/settings catalog-index",
        ),
        (
            addresses.is_not_found_page,
            "404.html 404/ errors/404/index.html page_404.html not-found #/404",
            "soft-404 rooms/4040 404/next blog/fixing-404",
        ),
    ],
)
def test_urls_of_login_and_not_found_pages_are_recognised(test, fitting, others):
    every = f"{fitting} {others}".split()
    assert [each for each in every if test(f"http://a.test/{each}")] == fitting.split()


def test_a_page_without_a_file_must_show_more_than_its_apps_frame():
    frame = Block("Home", "link", in_surround=True), Shape("box", 1280, 800, "rgb(250, 250, 250)")
    assert "its app shows no content" in no_route_reason(showing(*frame)).text
    assert not any(no_route_reason(showing(*frame, x)) for x in ("Hi", PICTURE, TEAL_BOX, EMAIL))
