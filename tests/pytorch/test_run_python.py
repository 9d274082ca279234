"""`kernscope run python`."""

import json
import os
import shutil
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

import pytest
from support import EXAMPLES, STATUS, kernscope, kinds, line_of, need, unavailable

HERE = Path(__file__).parent
PYTEST = ("-m", "pytest", "-q", "-p", "no:cacheprovider", "--import-mode=prepend")


def run_python(folder, *arguments, options=(), python=sys.executable):
    output = folder / "report.json"
    variables = {"BUILD": str(folder / "build"), "PYTHONDONTWRITEBYTECODE": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = kernscope(
        "run", "--format", "json", "--output", output, *options, python, *arguments, cwd=folder, env=variables
    )
    report = json.loads(output.read_text())
    assert done.returncode == STATUS[report["status"]]
    return report | {"stdout": done.stdout, "stderr": done.stderr}


def build(source, folder, toolkit_variable):
    find_spec("torch") or unavailable("torch")
    settings = [f"-D{toolkit_variable}={kernscope('toolkit').stdout.strip()}", f"-DPYTHON={sys.executable}"]
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    subprocess.run([need("cmake"), "-S", source, "-B", "build", *settings], cwd=folder, env=variables, check=True)
    subprocess.run(["cmake", "--build", "build"], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(HERE, tmp_path_factory.mktemp("extensions"), "ASCEND_CANN_PACKAGE_PATH")


def lines_of(finding):
    """Each line that it names, with the calls that led there."""
    frames = [frame for place in finding["locations"] for frame in (place, *place["stack"])]
    return {(Path(frame["file"]).name, frame["line"]) for frame in frames}


def line(file, text):
    return file, line_of(HERE / file, text)


def test_sound_code_is_clean_and_can_print(built):
    report = run_python(built, *PYTEST, HERE / "sound.py", options=["--dump-dir", "dumps"])
    assert report["findings"] == [], report["stdout"]
    assert "the second is 1.000000" in report["stdout"]
    assert "float32" in kernscope("dump", "show", *report["result"]["dumps"], cwd=built).stdout


def test_each_mistake_is_found_with_its_python_line(built):
    report = run_python(built, HERE / "faulty.py")
    expected = [
        ("out-of-bounds", line("kernels.asc", "reads x"), ["# too short", "# overruns"]),
        ("uninitialized-read", line("kernels.asc", "adds"), ["# never filled", "# brings the mixture back"]),
        ("uninitialized-read", line("kernels.asc", "launches"), ["# too few", "# compares the tail"]),
        ("use-after-free", line("kernels.asc", "reads y"), ["# released at once", "# stale"]),
        ("host-race", line("faulty.py", "# too early"), []),
        ("host-race", line("faulty.py", "# still in use"), []),
        ("uninitialized-read", line("binding.cpp", "ACLRT_LAUNCH_KERNEL"), ["# the ninth"]),
        ("out-of-bounds", line("kernels.asc", "writes z"), ["# not moved"]),
        ("out-of-bounds", line("binding.cpp", "reads the device"), ["# ends the run"]),
    ]
    by_line = {
        (Path(each["locations"][0]["file"]).name, each["locations"][0]["line"]): each for each in report["findings"]
    }
    assert len(report["findings"]) == len(expected)
    for kind, guilty, python_lines in expected:
        finding = by_line[guilty]
        assert (finding["kind"], finding["severity"]) == (kind, "error")
        assert lines_of(finding) >= {line("faulty.py", text) for text in python_lines}
        assert {name for name, _ in lines_of(finding)} <= {path.name for path in HERE.iterdir()}


def test_the_example_meets_its_tiling_bug_through_aclnn(tmp_path):
    operator = EXAMPLES / "scale_rows"
    build(operator / "pytorch", tmp_path, "CMAKE_PREFIX_PATH")
    test = operator / "pytorch" / "test_scale_rows.py"
    report = run_python(tmp_path, *PYTEST, test, options=["--operator", operator])
    assert kinds(report)[0] == "buffer-overflow"
    assert (test.name, line_of(test, "torch.ops.example")) in lines_of(report["findings"][0])
    report = run_python(tmp_path, *PYTEST, test, options=["--operator", operator, "-DFIXED"])
    assert (report["findings"], report["result"]["launches"]) == ([], 2)


SETUP = """
import setuptools, torch.utils.cpp_extension
from torch_npu.utils.cpp_extension import NpuExtension
kernels = dict(libraries=["kernels"], library_dirs=["build"], runtime_library_dirs=["$ORIGIN/build"])
extension = NpuExtension("halves", ["extension.cpp"], extra_compile_args=["-O0", "-g"], **kernels)
setuptools.setup(ext_modules=[extension], cmdclass=dict(build_ext=torch.utils.cpp_extension.BuildExtension))
"""
USE = """
import torch, halves
x, z = torch.arange(32.0).npu(), torch.empty(16).npu()
halves.double_left_half(z.data_ptr(), x.data_ptr(), 2)
print(z[7:9].tolist())
halves.double_left_half(z.data_ptr(), x[16:].data_ptr(), 2)
"""


def test_an_extension_that_setuptools_builds(built):
    (built / "setup.py").write_text(SETUP)
    shutil.copy(HERE / "extension.cpp", built)
    variables = os.environ | {"PYTHONPATH": f"{kernscope('toolkit').stdout.strip()}/python"}
    subprocess.run([sys.executable, "setup.py", "build_ext", "--inplace"], cwd=built, env=variables, check=True)
    report = run_python(built, "-c", USE)
    assert report["stdout"] == "[14.0, 32.0]\n"
    assert kinds(report) == ["out-of-bounds"]
    assert line("extension.cpp", "// copies") in lines_of(report["findings"][0])


@pytest.mark.parametrize("call", ["torch_npu.npu_rms_norm", "torchair.get_npu_backend"])
def test_a_vendors_operator_or_graph_mode_is_named_as_not_modelled(built, call):
    imports = "import torch_npu, torchair, torchair.configs.compiler_config, torchair.core.utils"
    report = run_python(built, "-c", f"{imports}; {call}()")
    assert (report["status"], kinds(report)) == ("incomplete", ["unsupported"])
    assert call in report["findings"][0]["message"]


def test_the_arguments_and_the_status_are_pythons(built):
    report = run_python(built, "-c", "import sys; print(sys.argv[1:]); exit(3)", "--seed", "--", "-h")
    assert report["stdout"] == "['--seed', '--', '-h']\n"
    assert (kinds(report), report["result"]["exit_code"]) == (["program-failed"], 3)


def test_there_is_no_device_outside_a_run(built):
    assert find_spec("torch_npu") is None
    script = "import ctypes, torch; print('once', flush=True); ctypes.CDLL('build/libkernels.so')"
    done = subprocess.run([sys.executable, "-c", script], cwd=built, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "once\n")
    assert "kernscope run python" in done.stderr


def test_an_extension_of_another_kernscope_is_refused(built):
    stale = (built / "build/libkernels.so").read_bytes().replace(b"library_afresh_", b"library_afresh0")
    (built / "stale.so").write_bytes(stale)
    report = run_python(built, "-c", "import torch; torch.ops.load_library('stale.so')")
    assert kinds(report) == ["program-failed"]
    assert "kernscope_has_changed_so_build_this_library_afresh" in report["stderr"]


def test_a_missing_torch_or_python_is_named(tmp_path):
    venv.create(tmp_path / "bare")
    (finding,) = run_python(tmp_path, "test.py", python=tmp_path / "bare/bin/python")["findings"]
    assert (finding["kind"], "has no PyTorch" in finding["message"]) == ("missing-tool", True)
    assert "pip install torch" in finding["help"]
    assert kinds(run_python(tmp_path, "test.py", python="python2.99")) == ["missing-tool"]
