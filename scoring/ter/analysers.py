"""The installed programs that know a word's lemmas."""

import ctypes
import ctypes.util
import hashlib
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import langcodes

DICTIONARY_FOLDERS = ("/usr/share/hunspell", "/usr/share/myspell", "/Library/Spelling", "~/Library/Spelling")


def _fingerprint(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:8]


class Apertium:
    """The Basque analyser of apertium-eu-es. Its shortest lemma is the best."""

    _ANALYSED = re.compile(r"\^[^/$]+/([^*$][^$]*)\$")

    def __init__(self, program: Path, transducer: Path) -> None:
        self._command = [str(program), "--null-flush", "--dictionary-case", str(transducer)]
        self.name = f"apertium-eu-es.{_fingerprint(transducer)}"

    @classmethod
    def find(cls) -> Self | None:
        if not (found := shutil.which("lt-proc")):
            return None
        program = Path(found).resolve()
        transducer = program.parent.parent / "share/apertium/apertium-eu-es/eu-es.automorf.bin"
        return cls(program, transducer) if transducer.exists() else None

    def lemmas(self, words: Sequence[str]) -> list[list[str]]:
        # A null character after each word keeps neighbours from being read as one expression.
        request = "".join(f"{word} \0" for word in words)
        answer = subprocess.run(
            self._command, input=request, capture_output=True, encoding="utf-8", check=True
        )
        units = answer.stdout.split("\0")[: len(words)]
        return [self._read(unit) for _, unit in zip(words, units, strict=True)]

    def _read(self, unit: str) -> list[str]:
        analysed = self._ANALYSED.fullmatch(unit.strip())
        readings = analysed[1].split("/") if analysed else []
        return sorted((reading.partition("<")[0] for reading in readings), key=len)


class Hunspell:
    """A spelling dictionary. Its longest stem is the best.

    The library is called directly, because the program takes a second to load a large dictionary.
    """

    def __init__(self, library: str, dictionary: Path) -> None:
        self._library = library
        self._files = dictionary.with_suffix(".aff"), dictionary
        self._is_basque = dictionary.stem.partition("_")[0] == "eu"
        self._lock = threading.Lock()
        self.name = f"hunspell-{dictionary.stem}.{_fingerprint(*self._files)}"

    @classmethod
    def find(cls, language: str) -> Self | None:
        """The dictionary of the language's region, or else of its likeliest region, or else any."""
        tag = langcodes.get(language)
        likely = langcodes.get(tag.language or "").maximize()
        names = [f"{tag.language}_{tag.territory}", tag.language, f"{tag.language}_{likely.territory}"]
        folders = [*filter(None, os.environ.get("DICPATH", "").split(os.pathsep)), *DICTIONARY_FOLDERS]
        for name in [*names, f"{tag.language}_??"]:
            for folder in folders:
                for dictionary in sorted(Path(folder).expanduser().glob(f"{name}.dic")):
                    if dictionary.with_suffix(".aff").exists() and (library := _hunspell_library()):
                        return cls(library, dictionary.resolve())
        return None

    def lemmas(self, words: Sequence[str]) -> list[list[str]]:
        with self._lock:
            stems = [self._stems(word) for word in words]
        if self._is_basque:
            # The dictionary lists a strong r as it is written before a vowel: haurr, for haur.
            stems = [[re.sub("rr$", "r", stem) for stem in each] for each in stems]
        return [sorted(each, key=len, reverse=True) for each in stems]

    @cached_property
    def _loaded(self) -> tuple[ctypes.CDLL, ctypes.c_void_p, str]:
        library = ctypes.CDLL(self._library)
        library.Hunspell_create.restype = ctypes.c_void_p
        library.Hunspell_get_dic_encoding.restype = ctypes.c_char_p
        handle = ctypes.c_void_p(library.Hunspell_create(*map(os.fsencode, self._files)))
        return library, handle, library.Hunspell_get_dic_encoding(handle).decode().removeprefix("microsoft-")

    def _stems(self, word: str) -> list[str]:
        library, handle, encoding = self._loaded
        found = ctypes.POINTER(ctypes.c_char_p)()
        count = library.Hunspell_stem(handle, ctypes.byref(found), word.encode(encoding, "replace"))
        stems = [found[index].decode(encoding, "replace") for index in range(count)]
        library.Hunspell_free_list(handle, ctypes.byref(found), count)
        return stems


@cache
def _hunspell_library() -> str | None:
    return ctypes.util.find_library("hunspell-1.7")
