"""Arbor's script as a peer. It takes no directory, so a shell lists the files, as for a user."""

from dataclasses import replace

from .commands import INPUT, original

_SCRIPT = original("profstats")
_INTERPRETER, _PATH = _SCRIPT.argv[:2]

PROFSTATS = replace(_SCRIPT, argv=("sh", "-c", 'cd "$1" && exec "$2" "$3" profile_*', "sh",
                                   INPUT, _INTERPRETER, _PATH))
