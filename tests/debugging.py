"""Driving a real gdb."""

import re

from support import kernscope, need


def debug(source, *commands, flags=(), **options):
    """What each command printed, standard error included."""
    need("gdb")
    words = [word for command in commands for word in ("-ex", command, "-ex", r"echo @@\n")]
    done = kernscope("debug", source, "--batch", "-ex", "set logging debugredirect off", *words, *flags, **options)
    assert "Python Exception" not in done.stdout + done.stderr, done.stderr
    return [*done.stdout.split("@@\n")[: len(commands)], done.stderr]


def check(source, *pairs, **options):
    *outputs, errors = debug(source, *(command for command, _ in pairs), **options)
    for (command, pattern), output in zip(pairs, outputs, strict=True):
        assert re.search(pattern, output, re.DOTALL), f"{command}\n{output}\n{errors}"
    return outputs
