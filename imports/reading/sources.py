"""The files that somebody has brought, with zip archives unpacked."""

import math
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from charset_normalizer import from_bytes
from django.conf import settings

from corpus.errors import Refusal
from corpus.references import natural_key

MAX_FILES = 200_000
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_READ_BYTES = 256 * 2**20  # Of a file that is read into memory. The whole corpus as CSV has about 50 MB.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # What spreadsheets and Notepad write.

_UTF8_LETTER = re.compile(rb"\xc3[\x80-\xbf]|[\xe1\xe2\xea\xf0][\x80-\xbf]{2}")
# What the accented letters of Mac Roman and DOS become in Windows-1252. No library tells them apart in a few words.
_GARBLED = re.compile(r"\w[‚ƒ†‡ˆ‰Ž˜žŸ]|[‚ƒ‡ˆ‰Ž˜žŸ][\w ]|[a-z][À-ÖŠ]|[A-Za-z][„”…•¡¢£¤][a-z]|\A(?=[^à-ÿ]*+\Z)[^šŠ]*+.")
_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
_OFFICE_MARKS = {"[Content_Types].xml", "mimetype"}  # A document that is itself a zip archive has one of these.


@dataclass(frozen=True)
class Source:
    name: str  # As the person knows it, with its folders if it came in an archive.
    path: Path

    @property
    def base_name(self) -> str:
        return PurePosixPath(self.name).name

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def is_zip(self) -> bool:
        with self.path.open("rb") as file:
            return file.read(4) in (b"PK\3\4", b"PK\5\6")

    def refusal(self, cause: str) -> Refusal:
        return Refusal(cause, place=self.name)

    def read_bytes(self) -> bytes:
        if self.path.stat().st_size > MAX_READ_BYTES:
            raise self.refusal(f"The file is over {MAX_READ_BYTES // 2**20} MB. Divide it.")
        return self.path.read_bytes()

    def read_text(self) -> str:
        """In the first of the ENCODINGS that fits, since transliteration looks like no language."""
        data = self.read_bytes()
        readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
        reading = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
        if reading is None or "\0" in (text := str(reading)):
            raise self.refusal("This is not a text file that Medu reads. Save a table as xlsx, or as CSV in UTF-8.")
        if reading.encoding == "cp1252" and _UTF8_LETTER.search(data):
            raise self.refusal("Only a part of this file is in UTF-8. Open it, check its letters, and save it again.")
        if reading.encoding == "cp1252" and _GARBLED.search(text):
            raise self.refusal("Its accented letters may be in a Mac or DOS encoding. Save it as xlsx, or as UTF-8.")
        return text


@contextmanager
def unpacked(brought: Iterable[Source]) -> Iterator[list[Source]]:
    """Archives within archives stay as they are. A name in an archive never becomes a path."""
    with TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        paths = (Path(folder, str(number)) for number in count())
        sources: list[Source] = []
        room = MAX_UNPACKED_BYTES
        for source in brought:
            if not source.is_zip:
                sources.append(source)
                continue
            with opened_archive(source, room) as archive:
                if _OFFICE_MARKS & set(archive.namelist()):
                    sources.append(source)
                    continue
                for member in archive.infolist():
                    name = _name_of(member)
                    if name.endswith("/") or is_clutter(name.replace("../", "")):
                        continue
                    sources.append(Source(name, next(paths)))
                    with archive.open(member) as packed, sources[-1].path.open("wb") as file:
                        shutil.copyfileobj(packed, file)
                    room -= member.file_size
        yield sorted(sources, key=lambda source: natural_key(source.name))


@contextmanager
def opened_archive(source: Source, most_bytes: int) -> Iterator[ZipFile]:
    """zipfile gives no more of a member than its stated size, so the limit holds whatever the archive claims."""
    try:
        with ZipFile(source.path) as archive:
            members = archive.infolist()
            if len(members) > MAX_FILES:
                raise source.refusal(f"The archive holds more than {MAX_FILES:,} files. Divide it.")
            if sum(member.file_size for member in members) > most_bytes:
                raise source.refusal(f"Unpacked, this would be over {most_bytes // 2**20:,} MB. Divide it.")
            if any(m.flag_bits & 1 or m.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for m in members):
                raise source.refusal("The archive is encrypted or unusually compressed. Make a plain zip of it.")
            yield archive
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError) as error:
        raise source.refusal("The file is damaged or incomplete. Copy or save it again.") from error


def _name_of(member: ZipInfo) -> str:
    name = member.filename
    with suppress(UnicodeError):  # macOS writes names in UTF-8 without saying so.
        name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def is_clutter(name: str) -> bool:
    """What a file manager or an open spreadsheet leaves lying about."""
    return any(part.startswith((".", "~$")) or part in _CLUTTER for part in PurePosixPath(name).parts)
