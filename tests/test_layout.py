"""Imports run one way. Those inside functions and those for type checking count too."""

import ast
from functools import cache
from graphlib import TopologicalSorter

import pytest

from tests.support.paths import ROOT

# Each may import only those after it.
LAYERS = [
    "domains",
    "assistant.interfaces",
    "assistant.learning",
    "assistant.dialog",
    "assistant.forms",
    "assistant.english",
    "assistant.encoder",
    "assistant.parser",
    "kb.world",
    "kb.query",
]


def within(module, package):
    return f"{module}.".startswith(f"{package}.")


@cache
def imports():
    """The project's modules that each of its modules imports."""
    paths = [path for package in ("assistant", "domains", "kb") for path in (ROOT / package).rglob("*.py")]
    modules = {".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path for path in paths}

    def imported(node):
        if isinstance(node, ast.Import):
            return [alias.name for alias in node.names]
        if isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            return [name if (name := f"{node.module}.{alias.name}") in modules else node.module for alias in node.names]
        return []

    return {
        module: {name for node in ast.walk(ast.parse(path.read_bytes())) for name in imported(node)} & modules.keys()
        for module, path in modules.items()
    }


def imports_between(package, others):
    found = ((module, name) for module, names in imports().items() if within(module, package) for name in names)
    return sorted(f"{module} → {name}" for module, name in found if any(within(name, other) for other in others))


@pytest.mark.parametrize("package", ["assistant", "domains", "kb"])
def test_no_import_circle(package):
    graph = {module: names - {module} for module, names in imports().items() if within(module, package)}
    TopologicalSorter(graph).prepare()  # raises CycleError, which names the circle


@pytest.mark.parametrize("layer", LAYERS[1:])
def test_a_layer_imports_none_above_it(layer):
    assert not imports_between(layer, LAYERS[: LAYERS.index(layer)])


def test_the_packages_import_one_way():
    assert not imports_between("kb", ["assistant", "domains"])
    assert not imports_between("assistant", ["domains"])


def test_domains_import_only_public_names():
    assert not [each for each in imports_between("domains", ["assistant"]) if not each.endswith("→ assistant")]
