import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import message_of, need, report_of

from kernscope.binaries import check_target

TWO = ("gfx1030", "gfx90a:xnack+")
ROCMINFO = "".join(
    f"*******\nAgent {number}\n*******\n  Name:                    {name}\n  Device Type:             GPU\n"
    f"      Name:                    amdgcn-amd-amdhsa--{name}\n"
    for number, name in ((2, "gfx1030"), (3, "gfx1036"))
)


@pytest.mark.parametrize(
    ("device", "verdict", "said"),
    [
        ("gfx1030", "runs", ""),
        ("RX 6800", "runs", ""),
        ("gfx90a:sramecc+:xnack+", "runs", ""),
        ("gfx90a:xnack-", "fails", "xnack"),
        ("RX 6700 XT", "fails", "gfx1031"),
        ("gfx803", "fails", "-DAMDGPU_TARGETS="),
    ],
)
def test_each_device_gets_a_verdict_and_its_reason(hip, device, verdict, said):
    report = report_of("objects", hip("host.o", *TWO), "--device", device)
    assert report["result"]["devices"] == {device: verdict}
    assert [finding["kind"] for finding in report["findings"]] == ["no-code-object"] * (verdict == "fails")
    assert said in str(report["findings"])


def test_a_generic_target_covers_its_family(hip):
    built = hip("generic.o", "gfx10-3-generic", flags=("-c", "-mcode-object-version=6"))
    verdicts = report_of("objects", built, "--device", "gfx1031", "--device", "gfx1100")["result"]["devices"]
    assert verdicts == {"gfx1031": "runs", "gfx1100": "fails"}


def test_a_target_in_only_one_bundle_of_a_library_fails(hip, tmp_path):
    parts = [hip("host.o", *TWO), hip("old.o", "gfx803")]
    subprocess.run([need("ld"), "-r", "-z", "muldefs", *parts, "-o", tmp_path / "both.o"], check=True)
    assert report_of("objects", tmp_path / "both.o", "--device", "gfx803")["result"]["devices"] == {"gfx803": "fails"}


@pytest.mark.parametrize(
    ("variables", "verdicts"),
    [
        ({}, ["runs", "fails"]),
        ({"HIP_VISIBLE_DEVICES": "0"}, ["runs"]),
        ({"ROCR_VISIBLE_DEVICES": "1"}, ["fails"]),
        ({"HSA_OVERRIDE_GFX_VERSION": "10.3.0"}, ["runs", "runs"]),
    ],
)
def test_saved_rocminfo_is_read_with_the_variables(hip, variables, verdicts, tmp_path):
    (tmp_path / "rocminfo.txt").write_text(ROCMINFO)
    report = report_of("objects", hip("host.o", *TWO), "--rocminfo", tmp_path / "rocminfo.txt", env=variables)
    assert ["runs" if each["runs"] else "fails" for each in report["result"]["verdicts"]] == verdicts
    assert ("VISIBLE_DEVICES=0" in str(report["findings"])) == (not variables)


def test_a_copied_kfd_topology_is_read(hip, tmp_path):
    for node, version in enumerate((0, 100300, 110000)):
        (tmp_path / f"nodes/{node}").mkdir(parents=True)
        (tmp_path / f"nodes/{node}/properties").write_text(f"gfx_target_version {version}\n")
    verdicts = report_of("objects", hip("host.o", *TWO), "--rocminfo", tmp_path)["result"]["verdicts"]
    assert [(each["target"], each["runs"]) for each in verdicts] == [("gfx1030", True), ("gfx1100", False)]


def test_an_unknown_product_is_refused(hip):
    assert "Voodoo 2" in message_of("objects", hip("host.o", *TWO), "--device", "Voodoo 2")


def test_a_target_gets_its_canonical_form_or_the_true_reason():
    report = report_of("target", "gfx908:xnack-:sramecc+", "gfx803:xnack-")
    checked = [(each["valid"], each["canonical"]) for each in report["result"]["targets"]]
    assert checked[0] == (True, "gfx908:sramecc+:xnack-")
    assert not checked[1][0]
    assert "gfx803 has no xnack" in report["findings"][0]["message"]


def test_a_list_may_not_mix_a_feature_with_its_absence():
    assert report_of("target", "gfx90a;gfx90a:xnack+")["findings"][0]["kind"] == "invalid-target-id"


def test_validity_matches_clang_for_every_processor_and_feature():
    clang = need("clang-19")
    listing = subprocess.run(
        [clang, "--target=amdgcn-amd-amdhsa", "-nogpulib", "--print-supported-cpus"], capture_output=True, text=True
    )
    processors = [
        name for name in re.findall(r"^\t(\S+)$", listing.stderr, re.MULTILINE) if not name.startswith("generic")
    ]
    assert len(processors) > 50
    ids = [name + features for name in processors for features in ("", ":xnack+", ":sramecc-", ":xnack-:sramecc+")]
    ids += ["gfx90a:xnack", "gfx90a:xnack+:xnack-", "gfx90a:cumode+", "gfx999", "GFX906"]

    def accepted(target):
        command = [clang, "-###", "-xhip", "-nogpulib", "-nogpuinc", f"--offload-arch={target}", "-c", "/dev/null"]
        return subprocess.run(command, capture_output=True).returncode == 0

    with ThreadPoolExecutor(2) as pool:
        assert {target: check_target(target).valid for target in ids} == dict(
            zip(ids, pool.map(accepted, ids), strict=True)
        )
