"""What the run's own binaries add to a conclusion: their real targets, a kernel's size, a pc's source line."""

from collections.abc import Sequence
from pathlib import Path

from kernscope.binaries import (
    Inventory,
    check_target,
    find_device,
    find_kernels,
    judge_devices,
    locate_pc,
    read_binaries,
)
from kernscope.errors import KernscopeError
from kernscope.report import Finding, Location
from kernscope.triage.conclusion import Conclusion


class BinaryEvidence:
    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._inventory: Inventory = read_binaries(paths)
        self.problems: list[Finding] = list(self._inventory.findings)

    def size_of(self, kernel: str | None) -> int | None:
        """The `binSize` of the kernel file that holds `kernel`, if the files agree on one."""
        sizes = {code.size for code, _ in find_kernels(self._inventory, kernel)} if kernel else set()
        return sizes.pop() if len(sizes) == 1 else None

    def add_to(self, conclusion: Conclusion) -> None:
        try:
            if conclusion.kind == "no-code-object":
                self._explain_targets(conclusion)
            elif "pc_offset" not in conclusion.facts:
                conclusion.notes.append("`--binary` adds nothing here: it needs a missing code object, or a core's pc")
            elif conclusion.facts.get("pc_in") in ("outside", "callable"):
                conclusion.notes.append("the binary gives no source line: the pc is not in the kernel that is named")
            else:
                self._find_source_line(conclusion)
        except KernscopeError as error:
            conclusion.notes.append(f"`--binary` could not be used: {error.finding.message}")

    def _explain_targets(self, conclusion: Conclusion) -> None:
        targets = conclusion.facts["binary_targets"] = self._inventory.targets
        if not targets:
            return
        if "target" not in conclusion.facts:
            conclusion.notes.append(f"the binary has code for {', '.join(targets)}; the log does not name the GPU")
            conclusion.help = "Run `kernscope objects FILE` on that machine, or run the job again with AMD_LOG_LEVEL=1."
            return
        target = conclusion.facts["target"]
        (verdict,) = judge_devices(self._inventory, [find_device(target)])
        if verdict.finding is None:
            conclusion.notes.append(
                f"the binary does have code for {target}, so another one that the run loads lacks it"
            )
            conclusion.help = "Give the other libraries with `--binary` too; `ldd` lists them."
            return
        conclusion.notes += [verdict.finding.message, *verdict.finding.notes]
        conclusion.facts |= {name: verdict.finding.facts[name] for name in ("reasons", "amdgpu_targets")}
        conclusion.help = verdict.finding.help

    def _find_source_line(self, conclusion: Conclusion) -> None:
        facts = conclusion.facts
        kernels = [one.name for code in self._inventory.code_objects for one in code.kernels or ()]
        if "kernel" not in facts and len(kernels) > 1:
            conclusion.notes.append(
                f"the binary gives no source line: the log names none of its {len(kernels)} kernels"
            )
            return
        sites = locate_pc(self._paths, facts["pc_offset"], facts.get("kernel", next(iter(kernels), None)))
        if "bin_size" in facts:
            sites = [site for site in sites if site.bin_size == facts["bin_size"]]
        if len({site.frames for site in sites}) != 1:
            why = (
                "several of its kernels fit the name"
                if sites
                else f"it is not the {facts['bin_size']}-byte one that ran"
            )
            conclusion.notes.append(f"the binary gives no source line: {why}")
            return
        site = sites[0]
        facts["bin_size"] = site.bin_size
        if not site.frames:
            where = (
                f"in `{site.function}`, but there is no debug information; build with -g"
                if site.in_code
                else "past its code"
            )
            conclusion.notes.append(f"in {site.file} the pc is {where}")
            return
        frame = site.frames[0]
        facts["source"] = f"{frame.file}:{frame.line}"
        label = "the pc is here; the guilty instruction can be a few before it"
        conclusion.sources.append(Location(frame.file, frame.line, label, site.frames))


def explain_target_id(conclusion: Conclusion) -> None:
    """The compiler blames the format, whatever is wrong."""
    check = check_target(conclusion.facts["target"])
    if check.valid:
        conclusion.notes.append(
            f"{check.id} is valid by itself, so the compiler is older than the GPU, or two IDs conflict"
        )
    else:
        conclusion.notes.append(check.reason)
        conclusion.help = f"Use {check.suggestion}." if check.suggestion else conclusion.help
