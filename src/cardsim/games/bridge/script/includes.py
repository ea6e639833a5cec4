"""Find the files that a script includes, within bounds, and see that each is read once.

A file is known by its content, and not by its place on the disk. So the copy of a study in a results folder, which has
only names and contents, is read just as the study was.
"""

import os
import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from cardsim.errors import quote
from cardsim.text.located import Text, read_file

MAX_DEPTH = 20
MAX_FILES = 200

ReadIncluded: TypeAlias = Callable[[str, Text], Text]
"""Reads a file, given its path from the outermost script's folder, and the text at which to report a failure."""


def beside(file: str, name: str) -> str:
    """The path of a file that another file names.

    >>> beside("lessons/stayman.dlr", "../gib.dlr"), beside("lessons/stayman.dlr", "~/gib.dlr")
    ('lessons/../gib.dlr', '~/gib.dlr')
    """
    file, name = file.replace("\\", "/"), name.replace("\\", "/")
    return name if name.startswith("~/") or Path(name).is_absolute() else posixpath.join(posixpath.dirname(file), name)


def from_disk(script: Text) -> ReadIncluded:
    """Read the files that lie beside a script. For one that has no file, that is in the current folder."""
    return lambda path, at: read_file(Path(os.path.expanduser(beside(script.source.file, path))), at)  # noqa: PTH111


class Includes:
    """The files of one script."""

    def __init__(self, script: Text, read: ReadIncluded) -> None:
        self._read = read
        self._open = [("", script)]
        """The path and text of each file that is being read, from the outermost."""
        self._by_path: dict[str, Text] = {}
        self._names_in: dict[str, list[Text]] = {script.value: []}
        """By a file's content, the names in its `include` statements."""

    def include(self, name: Text, read_statements: Callable[[Text], None]) -> None:
        """Follow an `include` in the innermost file. `read_statements` gets the file that it names, if that is new."""
        self._names_in[self._open[-1][1].value].append(name)
        self._follow(name, read_statements)

    def _follow(self, name: Text, read_statements: Callable[[Text], None]) -> None:
        written = name.written[1:-1]
        if not written.strip() or re.search("[\0-\x1f]", written):
            raise name.error("'include' needs the name of a file, in quotes and on one line")
        path = beside(self._open[-1][0], written)
        if known := self._by_path.get(posixpath.normpath(path)):
            self._check_cycle(known, name)
            return
        if len(self._by_path) == MAX_FILES:
            raise name.error(f"with this one the script includes over {MAX_FILES} files, which is the most")
        if len(self._open) > MAX_DEPTH:
            raise name.error(f"files include each other over {MAX_DEPTH} deep here, which is the most")
        text = self._by_path[posixpath.normpath(path)] = self._read(path, name)
        self._check_cycle(text, name)
        self._open.append((path, text))
        if text.value in self._names_in:  # it may be a copy in another folder, where its names mean other files
            for inner in self._names_in[text.value]:
                self._follow(inner, read_statements)
        else:
            self._names_in[text.value] = []
            read_statements(text)
        self._open.pop()

    def _check_cycle(self, text: Text, name: Text) -> None:
        for place, (_, outer) in enumerate(self._open):
            if outer.value == text.value:
                between = ", ".join(quote(file.source.file) for _, file in self._open[place + 1 :])
                raise name.error(f"{quote(outer.source.file)} includes itself" + f", through {between}" * bool(between))
