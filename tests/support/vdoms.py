"""Checks on dumps that share nothing with Rendler's own reader."""

import json
import os
import re
import subprocess

import pytest

from tests.support.command import ROOT

SAMPLES = ROOT.parent / "shared/data/vdom"
_STRING = r'"(?:[^"\\\x00-\x1f\x7f]|\\["\\bfnrt]|\\u[0-9a-f]{4})*"'
_PAIRS = rf"(?: [A-Za-z]\w*=(?:-?\d+|{_STRING}))*"
_LINE = re.compile(rf'\}}|[^\s"]\S*{_PAIRS} \{{|{_STRING}{_PAIRS}(?: \{{)?', re.ASCII)
_PERL = """
use VDOM; use JSON::XS;
my @rows; my @stack = (VDOM::Window->new->parse_file(\\*STDIN)->document);
while (my $node = pop @stack) {
    my %row = map { $_ => "$node->{$_}" } grep { !/^_/ } keys %$node;
    push @rows, \\%row;
    push @stack, reverse $node->childNodes;
}
print JSON::XS->new->ascii->encode(\\@rows);
"""


def assert_strict_grammar(dump):
    """What VDOM.pm needs: its grammar, and strings that its pattern can get through."""
    depth = 0
    for line in dump.removesuffix("\n").split("\n"):
        assert _LINE.fullmatch(line), line[:200]
        depth += line.endswith("{") - (line == "}")
        assert all(len(each.encode()) < 65_000 for each in re.findall(_STRING, line))
    assert depth == 0


def read_with_perl(dump):
    """Each node from the document down, as the original VDOM.pm sees it."""
    if not (library := os.environ.get("RENDLER_TEST_VDOM_PM")):
        pytest.skip("RENDLER_TEST_VDOM_PM does not name the lib/ folder of VDOM.pm.")
    command = ["perl", f"-I{library}", "-e", _PERL]
    return json.loads(subprocess.run(command, input=dump.encode(), stdout=-1, check=True).stdout)
