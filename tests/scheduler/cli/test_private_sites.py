"""A site with a private authority, behind a proxy with a password and a login in its storage."""

import gzip

from tests.support.authorities import Authority, key_as_pem
from tests.support.command import verdicts
from tests.support.password_proxy import PasswordProxy
from tests.support.site import Site, page

PASSWORD, OF_TAB, OF_DATABASE = (f"hush-{kind}-0123456789" for kind in "ptd")
SCRIPT = f"""
def login(page):
    page.goto("/login")
    page.evaluate('''new Promise((resolve) => {{
      sessionStorage.jwt = "{OF_TAB}";
      const request = indexedDB.open("app");
      request.onupgradeneeded = () =>
        request.result.createObjectStore("all").put("{OF_DATABASE}", "token");
      request.onsuccess = () => resolve();
    }})''')
"""
ACCOUNT = """<h1>Account</h1><script>
indexedDB.open("app").onsuccess = (opened) => {
  const request = opened.target.result.transaction("all").objectStore("all").get("token");
  request.onsuccess = () => fetch(`/api?${sessionStorage.jwt}&${request.result}`);
};
</script>"""


def test_the_run_gets_in_keeps_no_secret_and_resumes_without_the_authoritys_file(rendler):
    authority, key, api = Authority(), key_as_pem(), f"/api?{OF_TAB}&{OF_DATABASE}"
    (ca := rendler.folder / "ca.pem").write_text(key + authority.pem)
    (rendler.folder / "login.py").write_text(SCRIPT)
    with Site(authority.server()) as site, PasswordProxy(f"me:{PASSWORD}") as proxy:
        site.routes |= {"/login": page(), "/": page(ACCOUNT, links=["/new"]), api: ""}
        secrets = "--proxy", f"me:{PASSWORD}@{proxy.address}", "--login", "login.py"
        lines = rendler.run(site.url, "--browser", "chromium", "--ca", ca, "--record", *secrets)
        assert verdicts(lines) == {"/": "unchecked", "/new": "error"}
        assert api in site.paths()

        ca.unlink()
        site.routes["/new"] = page("<h1>New</h1>")
        rendler("resume", "run", "--retry-errors", *secrets)
        assert set(verdicts(rendler.by_path("run")).values()) == {"unchecked"}

    kept = [rendler.printed.stdout, rendler.printed.stderr]
    for file in filter(lambda x: x.is_file(), (rendler.folder / "run").rglob("*")):
        data = file.read_bytes()
        kept.append((gzip.decompress(data) if file.suffix == ".gz" else data).decode("latin-1"))
    hidden = PASSWORD, proxy.authorization[6:-2], OF_TAB, OF_DATABASE, key.splitlines()[2]
    assert [each for each in hidden if each in "".join(kept)] == []
