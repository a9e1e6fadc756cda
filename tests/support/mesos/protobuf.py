"""Reads JSON into the messages of messages.py, and writes them, as Mesos does."""

import base64
import json
import re
from typing import NamedTuple

from tests.support.mesos.messages import ENUMS, MESSAGES


class _Field(NamedTuple):
    name: str
    type: str
    mark: str
    default: str


_FIELDS = {
    name: [_Field(*parts) for parts in re.findall(r"(\w+):(\w+)([!*]?)=?(\S*)", fields)]
    for name, fields in MESSAGES.items()
}
_ENUMS = {name: set(values.split()) for name, values in ENUMS.items()}
_JSON_NAMES = {dict: "object", list: "array", str: "string", bool: "boolean"}
_PLAIN = {"string": str, "bytes": str, "bool": bool, "Object": dict}


def parse(kind, content, path=""):
    """Unknown fields and nulls are dropped in silence. Any other misfit is a ValueError."""
    message = {}
    for field in _FIELDS[kind]:
        value = content.get(field.name)
        if value is None:
            if field.mark == "!":
                raise ValueError(f"Missing required fields: {path}{field.name}")
        elif field.mark != "*":
            message[field.name] = _value(field, value, path)
        elif value != []:
            items = value if isinstance(value, list) else [value]
            message[field.name] = [_value(field, item, path) for item in items]
    return message


def _value(field, value, path):
    found = type(value)
    if field.type in _FIELDS and found is dict:
        return parse(field.type, value, f"{path}{field.name}.")
    if field.type in _ENUMS and found is str:
        # Mesos drops an unknown value of an optional enum. Refusing it shows the typing error.
        if value not in _ENUMS[field.type]:
            raise ValueError(f"Failed to find enum for '{value}'")
        return value
    if field.type in ("double", "int") and found in (int, float, str):
        return float(value) if field.type == "double" else int(value)
    if _PLAIN.get(field.type) is not found:
        name = _JSON_NAMES.get(found, "number")
        raise ValueError(f"Not expecting a JSON {name} for field '{field.name}'")
    if field.type == "bytes":
        try:
            return base64.b64encode(base64.b64decode(value, validate=True)).decode()
        except ValueError as error:
            raise ValueError(f"Failed to base64 decode bytes field '{field.name}'") from error
    return value


def with_defaults(kind, message):
    """Mesos writes a field that has a default even when it is not set."""
    written = dict(message)
    for field in _FIELDS[kind]:
        if field.name not in message:
            if field.default:
                written[field.name] = json.loads(field.default)
        elif field.type in _FIELDS and field.mark == "*":
            written[field.name] = [with_defaults(field.type, item) for item in message[field.name]]
        elif field.type in _FIELDS:
            written[field.name] = with_defaults(field.type, message[field.name])
    return written


def as_text(kind, message, indent=""):
    """Protobuf's text format, in which Mesos quotes a message in an error."""
    text = ""
    for field in _FIELDS[kind]:
        if field.name not in message:
            continue
        for value in message[field.name] if field.mark == "*" else [message[field.name]]:
            if field.type in _FIELDS:
                inner = as_text(field.type, value, indent + "  ")
                text += f"{indent}{field.name} {{\n{inner}{indent}}}\n"
            else:
                word = value if field.type in _ENUMS else json.dumps(value).removesuffix(".0")
                text += f"{indent}{field.name}: {word}\n"
    return text
