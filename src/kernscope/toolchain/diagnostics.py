"""Turns g++'s errors into one error on the user's own line."""

import re

from kernscope.errors import CompileError, InputError, KernscopeError, UnsupportedError
from kernscope.report import Location
from kernscope.report.source import located
from kernscope.toolchain.layout import is_ours

_PLACE = re.compile(
    r"(?:In file included from| +from|\S*ld\S*:)? *(?P<file>[^:]+):(?P<line>\d+)(?::\d+)?[:,] *(?P<rest>.*)"
)
_ERROR = re.compile(r"(?:fatal )?error: (.*)|(undefined reference to .*|multiple definition of .*)")
_MISSING_API = re.compile(
    r"'(?P<member>\w+)' (?:is not a member of|in namespace) "
    r"'(?P<scope>(?:AscendC|pto|matmul\w*|platform_ascendc)[\w:]*)'"
    r"|'(?P<qualified>(?:AscendC|pto)::[\w:]+)' has not been declared"
    r"|'(?:const )?(?:class|struct) (?P<owner>(?:AscendC|pto)::\w+).*' has no member named '(?P<method>\w+)'"
    r"|'(?P<prefixed>(?:acl[a-z]*[A-Z]|ACL_|asc_)\w+)' (?:was not declared|does not name a type|has not been declared)"
)
_VENDOR_HEADER = re.compile(
    r"(?:acl|aclnn\w*|lib|adv_api|basic_api|c_api|simt_api|tensor_api|pto|hccl)/|kernel_operator"
)
_MOST_OTHERS = 4


def failure_from(output: str) -> KernscopeError:
    if "No space left on device" in output:
        return InputError(
            "the disk is full", help="free some room, or point KERNSCOPE_CACHE and TMPDIR at another disk"
        )
    errors = _errors(output)
    if not errors:
        return CompileError("g++ failed", notes=[output.strip()[-2000:]])
    (message, place), *rest = errors
    places = [place] if place else []
    others = [f"{at.file}:{at.line}: {text}" if at else text for text, at in dict.fromkeys(rest)][:_MOST_OTHERS]
    notes = [f"also: {other}" for other in others]
    header = re.match(r"(.*): No such file or directory", message)
    if name := _missing_api(message) or (header and _VENDOR_HEADER.match(header[1]) and header[1]):
        guess = re.search(r"did you mean '.*'\?", message)
        advice = "guard its use with `#ifndef __KERNSCOPE__` to check the rest; docs/api.md lists what is modelled"
        notes += [guess[0]] if guess else []
        return UnsupportedError(
            f"`{name}` is not an API that kernscope models", locations=places, notes=notes, help=advice
        )
    if header:
        advice = "pass its folder with `-I`"
        return CompileError(f"the header `{header[1]}` was not found", locations=places, help=advice)
    return CompileError(message, locations=places, notes=notes, help=_advice(message))


def _errors(output: str) -> list[tuple[str, Location | None]]:
    """Each error with the user's line: its own, or the nearest one in the notes that lead to it or follow it."""
    errors: list[tuple[str, Location | None]] = []
    context: Location | None = None
    for line in output.splitlines():
        place = _PLACE.match(line)
        own = located(place["file"], int(place["line"])) if place and not is_ours(place["file"]) else None
        if (error := _ERROR.search(line)) and not line.startswith("collect2"):
            errors.append((error[1] or error[2], own or context))
            context = None
        elif own and place and not place["rest"].startswith("note:"):
            context = context or own
        elif own and errors and errors[-1][1] is None:
            errors[-1] = (errors[-1][0], own)
    return errors


def _missing_api(message: str) -> str | None:
    found = _MISSING_API.search(message)
    if not found:
        return None
    scoped = "::".join(filter(None, found.group("scope", "member", "owner", "method")))
    return scoped or found["qualified"] or found["prefixed"]


def _advice(message: str) -> str:
    if "undefined reference to `main'" in message:
        return "this source has no `main`: pass the host file too, or launch the kernel with `--entry`"
    if message.startswith("undefined reference"):
        return "pass every source file of the program"
    if re.match(r"'[A-Z][A-Z0-9_]+' (was not declared|does not name a type)", message):
        return "if your build defines it, pass it with `-D`"
    if re.search(r"'[A-Z]\w+' (was not declared|does not name a type)", message):
        return "if it is the vendor's, kernscope does not model it; docs/api.md lists what is modelled"
    if message.startswith("no matching function"):
        return "if the vendor documents this form of the call, kernscope does not model it"
    if message.startswith("redefinition") or "cannot be overloaded" in message:
        return "g++ cannot tell apart overloads that differ only in `__gm__`, `__ubuf__` or `__aicore__`; rename one"
    return ""
