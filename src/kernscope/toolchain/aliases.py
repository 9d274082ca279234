"""The vendor's header names that need no file of ours, since the prelude already declares what they would."""

from pathlib import Path

from kernscope.toolchain.cache import cached, digest


def prelude_aliases() -> Path:
    """An include folder with an empty header for each."""
    listed = Path(__file__).with_name("prelude_names.txt").read_text().splitlines()
    names = [name for name in listed if not name.startswith("#")]

    def make(folder: Path) -> None:
        for name in {*names, *(name.removeprefix("basic_api/") for name in names)}:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).touch()

    return cached("aliases", digest(names), make)
