"""pytest loads this wherever kernscope is installed, so it imports nothing slow."""

from typing import TYPE_CHECKING, Any, Protocol

import pytest

if TYPE_CHECKING:
    from kernscope import Kernel, Operator, Report


class CheckedLaunch(Protocol):
    def __call__(self, kernel: "Kernel | Operator", *arguments: Any, strict: bool = True, **named: Any) -> "Report": ...


@pytest.fixture(scope="session")  # Hypothesis refuses fixtures that are made anew for each test
def kernscope_launch() -> CheckedLaunch:
    """`kernscope_launch(kernel, blocks, *arguments)` or `kernscope_launch(operator, **named)` launches, and fails the
    test with the report of any finding. With `strict=False`, warnings pass.
    """
    return _launch


def _launch(kernel: "Kernel | Operator", *arguments: Any, strict: bool = True, **named: Any) -> "Report":
    __tracebackhide__ = True
    report = kernel(*arguments, **named) if callable(kernel) else kernel.launch(*arguments, **named)
    report.strict = strict
    if report.status != "clean":
        raise AssertionError(f"`{kernel.name}`: {report.findings[0].kind}\n\n{report}")
    return report
