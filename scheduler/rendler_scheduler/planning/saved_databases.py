"""IndexedDB as Playwright's storage state has it, and as scripts/preload/storage.js takes it."""

import re
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from rendler.auth.login import Database
from rendler.common.errors import InputError

_ARRAYS = {"i": "Int", "ui": "Uint", "f": "Float", "bi": "BigInt", "bui": "BigUint"}


class _Keyed(Struct, rename="camel", kw_only=True):
    name: str
    key_path: str | None = None
    key_path_array: list[str] | None = None

    def fields(self) -> dict[str, Any]:
        return {"name": self.name, "keyPath": self.key_path_array or self.key_path}


class _Index(_Keyed):
    multi_entry: bool = False
    unique: bool = False


class _Record(Struct, rename="camel"):
    key: Any = None
    key_encoded: Any = None
    value: Any = None
    value_encoded: Any = None


class _Store(_Keyed):
    auto_increment: bool = False
    indexes: list[_Index] = []
    records: list[_Record] = []


class SavedDatabase(Struct):
    name: str
    version: Annotated[int, Meta(ge=1)]
    stores: list[_Store] = []


def databases_of(path: Path, saved: list[SavedDatabase]) -> list[Database]:
    """Those that hold anything. The site makes an empty one again by itself."""
    try:
        return [
            {"name": each.name, "version": each.version, "stores": list(map(_store, each.stores))}
            for each in saved
            if any(store.records for store in each.stores)
        ]
    except (LookupError, TypeError, ValueError, RecursionError):
        raise InputError(
            f"{path} has a value in IndexedDB that holds itself, or that Rendler does not know. "
            "Remove its record, or use --login."
        ) from None


def _store(store: _Store) -> dict[str, Any]:
    def record(saved: _Record) -> list[Any]:
        value = saved.value if saved.value_encoded is None else _Decoder()(saved.value_encoded)
        key = saved.key if saved.key_encoded is None else _Decoder()(saved.key_encoded)
        return [value.get(store.key_path) if key is None and type(value) is dict else key, value]

    return store.fields() | {
        "autoIncrement": store.auto_increment,
        "indexes": [
            each.fields() | {"multiEntry": each.multi_entry, "unique": each.unique}
            for each in store.indexes
        ],
        "records": list(map(record, store.records)),
    }


def _special(kind: str, value: object = None) -> dict[str, object]:
    return {"$rendler": kind, "value": value}


class _Decoder:
    """For one value, in either form of Playwright's utilityScriptSerializers.ts."""

    def __init__(self) -> None:
        self._containers: dict[int, object] = {}  # by their number, once they are whole
        self._count = 0

    def __call__(self, encoded: Any) -> Any:
        match encoded:
            case [str(kind), *items]:
                return self._container(kind, items)
            case {"a": items}:
                return self._container("a", items)
            case {"o": entries}:
                return self._container("o", [x for each in entries for x in (each["k"], each["v"])])
            case {"ref": number}:
                return self._containers[number]
            case dict():
                return _leaf(encoded)
        return encoded

    def _container(self, kind: str, encoded: list[Any]) -> object:
        self._count = number = self._count + 1
        items = list(map(self, encoded))
        match kind:
            case "a":
                self._containers[number] = items
            case "o":
                self._containers[number] = dict(zip(items[::2], items[1::2], strict=True))
            case "s":
                self._containers[number] = _special("Set", items)
            case "m":
                pairs = zip(items[::2], items[1::2], strict=True)
                self._containers[number] = _special("Map", list(map(list, pairs)))
        return self._containers[number]


def _leaf(encoded: dict[str, Any]) -> object:
    match encoded:
        case {"v": "null"}:
            return None
        case {"v": "undefined"}:
            return _special("undefined")
        case {"v": number}:
            return _special("Number", number)
        case {"d": date}:
            return _special("Date", date)
        case {"bi": digits}:
            return _special("BigInt", digits)
        case {"r": {"p": source, "f": flags}}:
            return _special("RegExp", [source, flags])
        case {"e": {"m": message}}:
            return _special("Error", message)
        case {"ab": {"b": base64}}:
            return _special("ArrayBuffer", base64)
        case {"ta": {"b": base64, "k": kind}} if found := re.fullmatch(r"(\D+)(\d+)(c?)", kind):
            return _special(f"{_ARRAYS[found[1]]}{found[2]}{found[3] and 'Clamped'}Array", base64)
    raise ValueError
