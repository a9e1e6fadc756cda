"""A real Storybook, built from npm's packages."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support.command import verdicts
from tests.support.pictures import opened

PACKAGES = ("storybook@9.1", "@storybook/html-vite@9.1", "vite@6")
MAIN = 'export default {stories: ["../*.stories.js"], framework: "@storybook/html-vite"}'
STORIES = """
import { expect, userEvent } from "storybook/test"
export default { title: "Kit", parameters: { layout: "centered" } }
const button = () => `<button style="width: 100px; height: 40px; color: navy">Save</button>`
export const Plain = { render: button }
export const Played = {
  render: () => `<button onclick="setTimeout(() => this.append(' was saved'), 300)">It</button>`,
  async play({ canvas }) {
    await userEvent.click(canvas.getByRole("button"))
    await canvas.findByText("It was saved")
  },
}
export const Throws = { render() { throw new Error("No theme") } }
export const Fails = { render: button, play: () => expect(1).toBe(2) }
"""


def test_stories_are_listed_played_and_cropped_and_those_that_fail_are_errors(rendler):
    if not shutil.which("npm"):
        pytest.skip("Storybook is built with npm")
    folder = rendler.folder
    (folder / ".storybook").mkdir()
    (folder / ".storybook/main.js").write_text(MAIN)
    (folder / "kit.stories.js").write_text(STORIES)
    (folder / "package.json").write_text('{"type": "module"}')
    environment = os.environ | {"STORYBOOK_DISABLE_TELEMETRY": "1"}
    for command in (
        ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", *PACKAGES],
        ["node_modules/.bin/storybook", "build", "--quiet", "--output-dir", "built"],
    ):
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    index = json.loads((folder / "built/index.json").read_text())
    index["entries"]["kit--lost"] = {
        "id": "kit--lost",
        "type": "story",
        "title": "Kit",
        "name": "Lost",
        "importPath": "./kit.stories.js",
    }
    index["entries"]["kit--docs"] = {
        "id": "kit--docs",
        "type": "docs",
        "title": "Kit",
        "name": "Docs",
        "importPath": "./kit.stories.js",
    }
    (folder / "built/index.json").write_text(json.dumps(index))

    lines = rendler.run("built", "--browser", "chromium")
    lines = {path.partition("--")[2].partition("&")[0]: line for path, line in lines.items()}
    errors = {
        name: line["reason"].partition(": ")[2]
        for name, line in lines.items()
        if line["verdict"] == "error"
    }
    assert errors == {
        "throws": "The story failed: No theme",
        "fails": "The story's play function failed: expected 1 to be 2 // Object.is equality",
        "lost": "The Storybook has no such story.",
    }
    assert set(verdicts(lines)) == {"plain", "played", *errors}
    assert (folder / "run" / lines["played"]["captures"][0]["text"]).read_text() == "It was saved"
    width, height = opened(
        (folder / "run" / lines["plain"]["captures"][0]["image"]).read_bytes()
    ).size
    assert (lines["plain"]["title"], 100 <= width < 200, 40 <= height < 140) == (
        "Kit: Plain",
        True,
        True,
    )
