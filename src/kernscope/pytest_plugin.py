"""pytest loads this wherever kernscope is installed, so it imports nothing slow."""

from typing import TYPE_CHECKING, Protocol

import pytest

if TYPE_CHECKING:
    from kernscope import Kernel, Report


class CheckedLaunch(Protocol):
    def __call__(
        self, kernel: "Kernel", blocks: int, *arguments: object, tiling_key: int | None = None, strict: bool = True
    ) -> "Report": ...


@pytest.fixture(scope="session")  # Hypothesis refuses fixtures that are made anew for each test
def kernscope_launch() -> CheckedLaunch:
    """`kernscope_launch(kernel, blocks, *arguments)` launches, and fails the test with the report of any finding.

    With `strict=False`, warnings pass.
    """
    return _launch


def _launch(
    kernel: "Kernel", blocks: int, *arguments: object, tiling_key: int | None = None, strict: bool = True
) -> "Report":
    __tracebackhide__ = True
    report = kernel.launch(blocks, *arguments, tiling_key=tiling_key)
    report.strict = strict
    if report.status != "clean":
        raise AssertionError(
            f"`{kernel.name}` on {blocks} block{('s' if blocks != 1 else '')}: {report.findings[0].kind}\n\n{report}"
        )
    return report
