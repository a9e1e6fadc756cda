"""Private certificate authorities, and logins in a site's storage, in every browser."""

from rendler.browser.login_page import LoginPage
from rendler.model.plan import RenderOptions, Route
from rendler.model.views import Viewport
from rendler.net.live import LiveWeb
from tests.support.authorities import Authority
from tests.support.site import Answer, Site, page

STORE = """new Promise((resolve) => {
  sessionStorage.tab = "kept";
  const request = indexedDB.open("app", 3);
  request.onupgradeneeded = () => {
    const users = request.result.createObjectStore("users", {keyPath: "id"});
    users.createIndex("names", "name", {unique: true});
    users.put({id: 7, name: "jane", until: new Date(5), roles: new Map([[1n, new Set([NaN])]])});
    const keys = request.result.createObjectStore("keys");
    keys.put(new Uint16Array([1, 300]), ["a", 1]);
    keys.put(new DOMPoint(), "not kept");
  };
  request.onsuccess = () => resolve();
})"""
SHOW = """<script>
const request = indexedDB.open("app", 4);
request.onsuccess = () => {
  const stores = request.result.transaction(["users", "keys"]);
  const user = stores.objectStore("users").index("names").get("jane");
  const key = stores.objectStore("keys").get(["a", 1]);
  stores.oncomplete = () => {
    if (!location.search) return location.replace("?again");
    const {until, roles} = user.result;
    const shown = [sessionStorage.tab, until.getTime(), ...roles.get(1n), key.result[1]];
    document.body.append(shown.join(" "));
  };
};
</script>"""


def test_a_login_in_session_storage_and_indexeddb_is_there_before_the_page(renderers, engine, site):
    site.routes |= {"/login": page(), "/": page(SHOW), "/?again": page(SHOW)}
    renderer, options = renderers[engine], RenderOptions()

    def log_in(session):
        login_page = LoginPage(session, site.url + "/", options.timeout)
        login_page.goto("/login")
        login_page.evaluate(STORE)
        return login_page.storage()

    login = renderer.in_blank_tab(log_in, Viewport(), options)
    rendering = renderer.render(site.url + "/", Viewport(), options, login)
    assert rendering.text.strip() == "kept 5 NaN 300"
    assert not rendering.summary.script_error


def test_only_what_a_given_authority_has_signed_for_the_host_loads(renderers, engine):
    authority = Authority()
    route = Route(authorities=authority.pem)
    renderer, options = renderers[engine], RenderOptions(route=route)
    proxy = renderer.warm_up(options).proxy
    with (
        Site(authority.server()) as site,
        Site(authority.server("other.test")) as misnamed,
        Site(Authority("Stranger").server()) as strange,
    ):
        sites = (site, misnamed, strange)
        scripts = "".join(f'<script src="{each.url}/a.js"></script>' for each in sites)
        sockets = "".join(f"new WebSocket('wss{each.url[5:]}/socket');" for each in sites)
        site.routes["/"] = page(f"{scripts}<script>{sockets}</script>")
        site.routes["/a.js"] = Answer("document.write('loaded')", type="text/javascript")
        proxy.use(LiveWeb(route), route)
        try:
            rendering = renderer.render(site.url + "/", Viewport(), options)
        finally:
            proxy.use(LiveWeb(), Route())
    assert rendering.text.strip() == "loaded"
    assert "/socket" in site.paths()
    assert misnamed.visits == strange.visits == []
    errors = [each.error for each in rendering.resources if each.error and each.type == "script"]
    assert [each.startswith("its certificate is not valid") for each in errors] == [True, True]
