"""The lines of a log that may belong to a version report. They are kept as they are, for doctor's rules to read."""

import re

from kernscope.triage.events import Meaning, Weight

RULE = "version-line"

# A package's bare name is in every traceback, so only the forms of lists and tables count.
_NAMES = ("torch", "torch_npu", "torch-npu", "vllm", "vllm_ascend", "vllm-ascend", "mindspore", "cann", "toolkit")
TRIGGERS = (
    *(
        "version",
        "package_name",
        "ASCEND_HOME_PATH",
        "path=/usr/local/Ascend",
        "Compatibility  ",
        "版本",
        "驱动",
        "固件",
    ),
    *("npu-driver", "npu-firmware", "toolbox", "nnae ", "nnrt ", "driver:", "firmware:", "Name: "),
    *(name + mark for name in _NAMES for mark in ("==", "  ", ":", "：", " |", " 0.", " 2.", " 8.", " 9.")),
)
_WORTH_KEEPING = re.compile(
    r"\d\.\w|(?i:version\w*|package_name|path)=|\.info\b|Compatibility +:|Name: (?:torch|vllm|mind)"
)


def read(text: str) -> Meaning | None:
    if not _WORTH_KEEPING.search(text):
        return None
    return Meaning(RULE, Weight.CONTEXT, "a line of a version report", facts={"text": text[-200:]})
