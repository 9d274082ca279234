"""The shape that the manual describes: the C++ layers, a check's file, and the public names."""

import re
from importlib import import_module

from support import ROOT

DEVICE = ROOT / "src" / "kernscope" / "device"
LAYERS = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs" / "architecture.md").read_text(), re.MULTILINE)
SEEN_BY_USERS = {"include", "abi", "isa", "arch", "support"}


def includes():
    for path in DEVICE.rglob("*.[hc]*"):
        for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE):
            yield path.relative_to(DEVICE), name.partition("/")[0] if (DEVICE / name).exists() else "include"


def test_the_manual_lists_each_layer():
    assert sorted(LAYERS) == sorted(folder.name for folder in DEVICE.iterdir() if folder.is_dir())


def test_includes_point_down():
    assert [(path, layer) for path, layer in includes() if LAYERS.index(layer) < LAYERS.index(path.parts[0])] == []


def test_user_code_never_sees_the_machine():
    assert [
        (path, layer) for path, layer in includes() if path.parts[0] == "include" and layer not in SEEN_BY_USERS
    ] == []


def test_the_manuals_check_is_the_real_one():
    shown = re.search(r"```cpp\n(.*?)```", (ROOT / "docs" / "architecture.md").read_text(), re.DOTALL)[1]
    assert shown in (DEVICE / "observers" / "foreign_memory.cpp").read_text()


def test_each_public_name_can_be_imported():
    rows = re.findall(r"^\| `(\S+)` \| (.*?) \|", (ROOT / "docs" / "python.md").read_text(), re.MULTILINE)
    names = [(module, name) for module, listed in rows for name in re.findall(r"\w+", listed)]
    assert len(names) > 20
    assert [name for module, name in names if not hasattr(import_module(module), name)] == []
