"""Tables as people save them: CSV in any separator and encoding, or a workbook, with anything above the header."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

import chardet
from python_calamine import CalamineError, load_workbook

from retinue_core.errors import Refusal, TooLarge

TEXT_SUFFIXES = {".csv", ".tsv", ".txt"}
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
HEADER_WITHIN = 30
MAX_UNPACKED_BYTES = 2**27


@dataclass(frozen=True)
class Row:
    # Where to tell the user to look.
    place: str
    # By `plain` column name.
    cells: dict[str, str]
    columns: frozenset[str]
    # As they are written.
    header: list[str]
    line: list[str]


def first(cells: dict[str, str], columns: tuple[str, ...]) -> str:
    """The cell of a column that goes by several names."""
    return next((cells[column] for column in columns if column in cells), "")


def plain(text: str) -> str:
    """Without case, spacing or punctuation, so that 'File_Name ' and 'file name' are one."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def tables_in(paths: Iterable[PurePosixPath]) -> list[PurePosixPath]:
    # Excel leaves a lock file beside an open workbook.
    suffixes = TEXT_SUFFIXES | WORKBOOK_SUFFIXES
    return [path for path in paths if path.suffix.lower() in suffixes and not path.name.startswith("~$")]


def read_rows(path: PurePosixPath, content: bytes, is_header: Callable[[set[str]], bool]) -> list[Row]:
    """The rows under the header, of every sheet that has one."""
    rows = []
    try:
        for grid in _grids(path, content):
            lines = enumerate(([_text(cell) for cell in line] for line in grid), 1)
            headers = (line for _, line in islice(lines, HEADER_WITHIN) if is_header(set(map(plain, line))))
            if header := next(headers, None):
                names = list(map(plain, header))
                rows += [_row(f"{path.name}, row {number}", header, names, line) for number, line in lines if any(line)]
    except (csv.Error, CalamineError) as error:
        raise Refusal(f"{path.name} cannot be read as a table: {error}") from error
    return rows


def _row(place: str, header: list[str], names: list[str], line: list[str]) -> Row:
    cells: dict[str, str] = {}
    for name, cell in zip(names, line, strict=False):
        if name and cell:  # A column name may repeat, one for each condition.
            cells[name] = f"{cells[name]};{cell}" if name in cells else cell
    return Row(place, cells, frozenset(names), header, line)


def _grids(path: PurePosixPath, content: bytes) -> Iterator[Iterator[Sequence[object]]]:
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        _check_unpacked_size(content)
        workbook = load_workbook(io.BytesIO(content))
        for name in workbook.sheet_names:
            yield iter(workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False))
    else:
        text = content.decode(chardet.detect(content, max_bytes=len(content) + 1)["encoding"] or "utf-8", "replace")
        # Only the right separator yields a header.
        for separator in ",;\t|":
            yield csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def _check_unpacked_size(content: bytes) -> None:
    with suppress(BadZipFile), ZipFile(io.BytesIO(content)) as archive:  # An .xls file is not a zip.
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise TooLarge(f"The workbook unpacks to over the limit of {MAX_UNPACKED_BYTES // 2**20} MiB.")


def _text(cell: object) -> str:
    """Spreadsheets, and the CSV that pandas writes, turn the number 7 into 7.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", unicodedata.normalize("NFKC", str(cell)).strip())
