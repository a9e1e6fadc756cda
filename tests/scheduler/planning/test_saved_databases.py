import json

import pytest

from rendler.auth.redaction import Redactor, values_of
from rendler.common.errors import InputError
from rendler_scheduler.planning.cookie_files import read_cookies

ORIGIN = "https://a.test/"


@pytest.fixture
def read(tmp_path):
    def read(*records, session=(), **store):
        stores = [{"name": "all", "records": records, **store}]
        databases = [{"name": "app", "version": 2, "stores": stores}]
        origin = {"origin": ORIGIN, "sessionStorage": session, "indexedDB": databases}
        (path := tmp_path / "state.json").write_text(
            json.dumps({"cookies": [], "origins": [origin]})
        )
        return read_cookies(path)

    return read


@pytest.mark.parametrize(
    "encoded",
    [
        ["o", "a", ["a", {"d": "2030-01-01"}, {"v": "null"}], "b", {"ref": 2}],
        {
            "o": [
                {"k": "a", "v": {"a": [{"d": "2030-01-01"}, {"v": "null"}], "id": 2}},
                {"k": "b", "v": {"ref": 2}},
            ],
            "id": 1,
        },
    ],
)
def test_both_of_playwrights_encodings_are_read(read, encoded):
    (database,) = read({"key": 1, "valueEncoded": encoded}).databases[ORIGIN]
    items = [{"$rendler": "Date", "value": "2030-01-01"}, None]
    assert database["stores"][0]["records"] == [[1, {"a": items, "b": items}]]


@pytest.mark.parametrize("encoded", [["a", {"ref": 1}], {"new": "hush"}, ["o", "hush"]])
def test_a_value_that_cannot_be_kept_is_refused_unquoted(read, encoded):
    with pytest.raises(InputError, match="has a value in IndexedDB") as raised:
        read({"key": 1, "valueEncoded": encoded})
    assert "hush" not in str(raised.value)


def test_an_empty_database_is_no_login(read):
    with pytest.raises(InputError, match="holds no cookies"):
        read()


def test_tokens_are_redacted_but_not_the_ids_of_a_cache(read):
    cached = [{"value": {"name": f"item{n}", "photo": f"a1b2c3d4e5f6g{n}"}} for n in range(60)]
    login = read(
        {"value": {"name": "accessToken", "value": "by-its-key"}},
        {"valueEncoded": ["o", "name", "me", "user", ["o", "refreshToken", "by-its-name"]]},
        *cached,
        keyPath="name",
        session=[{"name": "jwt", "value": "of-the-tab"}],
    )
    assert login.has_session_for(ORIGIN)
    hidden = Redactor(values_of(login)).hide("by-its-key by-its-name of-the-tab a1b2c3d4e5f6g7")
    assert [each.startswith("XX") for each in hidden.split()] == [True, True, True, False]
