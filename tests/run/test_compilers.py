"""Which compiler takes the user's source, and what each says."""

import pytest
from support import EXAMPLES, message_of, need, report_of, written

SPECIALISED_IN_CLASS = """struct Sizes {
  template <class T> static int of() { return 1; }
  template <> int of<float>() { return 0; }
};
int main() { return Sizes::of<float>(); }
"""


@pytest.fixture(autouse=True)
def _clang():
    need("clang++-19")


@pytest.mark.parametrize(("chosen", "used"), [("", "clang"), ("g++", "g++"), ("clang++-19", "clang")])
def test_the_report_names_the_compiler(chosen, used):
    result = report_of("run", EXAMPLES / "add.asc", env={"KERNSCOPE_CXX": chosen})["result"]
    assert ([name.split()[0] for name in result["compilers"]], result["libraries"]) == ([used], ["kernscope"])


def test_a_construct_that_only_clang_takes_says_so(tmp_path):
    source = written(tmp_path / "sizes.asc", SPECIALISED_IN_CLASS)
    assert report_of("run", source, env={"KERNSCOPE_CXX": ""})["result"]["exit_code"] == 0
    assert "only clang takes this" in message_of("run", source, env={"KERNSCOPE_CXX": "g++"})


def test_a_template_may_name_an_api_that_is_not_modelled_until_it_is_used(tmp_path):
    text = "template <class T> void later(T x) { AscendC::OfAnotherChip(x); }\nint main() { USE; }\n"
    source, clang = written(tmp_path / "later.asc", text), {"KERNSCOPE_CXX": ""}
    assert report_of("run", source, "-DUSE=0", env=clang)["result"]["exit_code"] == 0
    assert "`AscendC::OfAnotherChip` is not an API" in message_of("run", source, "-DUSE=later(1)", env=clang)


def test_a_clang_that_is_too_old_is_passed_over(tmp_path, monkeypatch):
    old = written(tmp_path / "clang++", "#!/bin/sh\necho 'clang version 14.0.6\nTarget: x86_64-pc-linux-gnu' >&2\n")
    old.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    (compiler,) = report_of("run", EXAMPLES / "add.asc", env={"KERNSCOPE_CXX": ""})["result"]["compilers"]
    assert not compiler.startswith("clang 14")
    assert "clang 15 or newer" in message_of("run", EXAMPLES / "add.asc", env={"KERNSCOPE_CXX": str(old)})
