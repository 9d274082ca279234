"""What every command shares: the report options, printing, and the exit status."""

import sys
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NoReturn, ParamSpec

import click

from kernscope.errors import InputError, KernscopeError, UsageError
from kernscope.files import replacing
from kernscope.report import Report

if TYPE_CHECKING:
    from rich.console import RenderableType

Summary = Callable[[Report], "Iterable[RenderableType]"]
Arguments = ParamSpec("Arguments")

FORMATS = ("text", "json", "sarif", "html")


def reporting(
    command: str,
    *,
    summary: Summary | None = None,
    stderr: bool = False,
    formats: tuple[str, ...] = FORMATS,
    output_flags: tuple[str, ...] = (),
) -> Callable[[Callable[..., Report]], Callable[..., None]]:
    """Turn a function that returns a report into a command body with `--format`, `--output` and `--strict`.

    `summary` shows the report's result in the text form. With `stderr`, standard output is left to the user's program.
    """

    def decorate(job: Callable[..., Report]) -> Callable[..., None]:
        @click.option("--format", "form", type=click.Choice(formats), default="text", help="Form of the report.")
        @click.option(
            "--output",
            *output_flags,
            "output",
            type=click.Path(dir_okay=False, path_type=Path),
            help="Write the report here.",
        )
        @click.option("--strict", is_flag=True, help="Count warnings as errors.")
        @wraps(job)
        def body(form: str, output: Path | None, strict: bool, **options: Any) -> None:
            try:
                check_target_file("--output", output, options.values())
            except KernscopeError as error:
                _fail(command, error)
            try:
                report, shown = job(**options), summary
            except (KernscopeError, OSError) as error:
                report, shown = _incomplete(command, error), None
            report.strict |= strict
            try:
                if output is None:
                    write_report(report, form, sys.stderr if stderr else sys.stdout, shown)
                else:
                    with replacing(output) as scratch, scratch.open("w", encoding="utf-8") as stream:
                        write_report(report, form, stream, shown)
                    if shown is None and not report.complete:
                        write_report(report, "text", sys.stderr)
            except BrokenPipeError:
                raise  # click ends quietly when the reader has left
            except OSError as error:
                _fail(command, error)
            sys.exit(report.exit_status)

        return body

    return decorate


def wants_pictures() -> bool:
    """Whether the running command's report can show any."""
    return bool(click.get_current_context().params["form"] == "html")


def handling_errors(command: str) -> Callable[[Callable[Arguments, None]], Callable[Arguments, None]]:
    """For a command that writes no report: a failure becomes a message and status 2."""

    def decorate(job: Callable[Arguments, None]) -> Callable[Arguments, None]:
        @wraps(job)
        def body(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
            try:
                job(*args, **kwargs)
            except BrokenPipeError:
                raise
            except (KernscopeError, OSError) as error:
                _fail(command, error)

        return body

    return decorate


def write_report(report: Report, form: str, stream: IO[str], summary: Summary | None = None) -> None:
    """Each format's module loads only when it is asked for."""
    if form == "json":
        from kernscope.report.json_format import to_json

        stream.write(to_json(report))
    elif form == "sarif":
        from kernscope.report.sarif import to_sarif

        stream.write(to_sarif(report))
    elif form == "mssanitizer":
        from kernscope.report.mssanitizer import to_mssanitizer
        from kernscope.report.terminal import plain

        stream.write(plain(to_mssanitizer(report)).plain)
    elif form == "html":
        from kernscope.report.html import to_html

        stream.write(to_html(report, list(summary(report)) if summary else ()))
    else:
        from kernscope.report.terminal import console_for
        from kernscope.report.text import print_report

        print_report(report, console_for(stream), list(summary(report)) if summary else ())
    stream.flush()


def check_target_file(flag: str, output: Path | None, options: Iterable[object]) -> None:
    """Refuse before the work, not after it, and never write over one of the job's inputs."""
    if output is None:
        return
    if not output.parent.is_dir():
        raise InputError(f"{output}: the folder `{output.parent}` does not exist")
    values = [value for option in options for value in (option if isinstance(option, tuple) else (option,))]
    inputs = [value for value in values if isinstance(value, Path) and value.is_file()]
    if output.is_file() and any(output.samefile(path) for path in inputs):
        raise UsageError(f"`{flag}` would overwrite the input {output}", help="choose another file")


def _incomplete(command: str, error: KernscopeError | OSError) -> Report:
    failure = error if isinstance(error, KernscopeError) else InputError.from_os_error(error)
    return Report(command, [failure.finding], complete=False)


def _fail(command: str, error: KernscopeError | OSError) -> NoReturn:
    report = _incomplete(command, error)
    write_report(report, "text", sys.stderr)
    sys.exit(report.exit_status)
