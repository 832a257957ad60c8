from annotations.formats.lines import read_lines
from tests.support import shared

PAIRS = ["en-de", "en-zh", "et-en", "ne-en", "ro-en", "ru-en", "si-en"]


def mlqe(pair, joined=1):
    """MLQE-PE's translations and post-edits, with every `joined` lines made one."""
    sides = (read_lines(shared(f"mlqe-pe/{pair}/dev.{side}").read_bytes()) for side in ("mt", "pe"))
    return [[" ".join(lines[at : at + joined]) for at in range(0, len(lines), joined)] for lines in sides]
