"""Log lines in the vendors' formats, for the triage tests."""

from kernscope.triage import triage

UB_RANGE = "0x4000000000000000"


def plog(message, time="10:00:00.000.001", pid=700, level="ERROR", module="RUNTIME"):
    return f"[{level}] {module}({pid},python3):2026-02-01-{time} [file.cc:1]{pid} Func:{message}"


def opening(code=UB_RANGE, core=7, pc="0x124000000100"):
    return (
        "The error from device(chipId:3, dieId:0), serial number is 2, there is an exception of aivec error, "
        f"core id is {core}, error code = {code}, dump info: pc start: 0x124000000000, current: {pc}, vec error info: 0"
    )


def extension(words=f"{UB_RANGE}, 0, 0", block=4, sub_error=4):
    return f"The extend info: errcode:({words}) errorStr: text. fsmId:0, blk:{block}, sublk:1, subErrType:{sub_error}."


def names_kernel(name="Scale_0", device=2):
    return f"Aicore kernel execute failed, device_id={device}, stream_id=3, fault kernel_name={name}, program id=0"


def sync_failed(code):
    return f"[ERROR] aclrtSynchronizeStream(stream) failed: {code}"


FAULT = "\n".join(["step 1", plog(opening()), plog(extension()), plog(names_kernel()), sync_failed(507035), ""])


def read(folder, *lines, **options):
    path = folder / "run.log"
    path.write_text("\n".join(lines) + "\n")
    return triage(path, **options)


def decided(report):
    """The verdict and its deciding line."""
    cause = report.findings[0]
    assert cause.role == "cause"
    assert cause.kind == report.result["verdict"]
    assert [finding.role for finding in report.findings].count("cause") == 1
    return cause.kind, cause.locations[0].line


def kinds(report, role):
    return [finding.kind for finding in report.findings if finding.role == role]
