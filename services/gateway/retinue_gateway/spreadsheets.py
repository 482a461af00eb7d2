"""Tables that leave as CSV or XLSX. Text stays text in both: no cell is ever read as a formula."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, islice
from typing import Literal

from fastapi import Response
from fastapi.responses import StreamingResponse

Cell = str | int | float | date | None
Kind = Literal["csv", "xlsx"]

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def spreadsheet(name: str, kind: Kind, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Response:
    if kind == "csv":
        return StreamingResponse(_csv(chain([header], rows)), media_type="text/csv", headers=attachment(f"{name}.csv"))
    return Response(_xlsx(header, rows), media_type=XLSX, headers=attachment(f"{name}.xlsx"))


def attachment(file_name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{file_name}"'}


def _csv(rows: Iterator[Sequence[Cell]]) -> Iterator[str]:
    yield "\ufeff"  # Or Excel would not read it as UTF-8.
    while part := list(islice(rows, 1000)):
        text = io.StringIO()
        # Quoted, since an Excel that splits on semicolons would otherwise begin a cell within one.
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in part)
        yield text.getvalue()


def _inert(cell: Cell) -> Cell:
    starts_a_formula = isinstance(cell, str) and (
        cell.lstrip().startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20")) or cell.startswith(("\t", "\r"))
    )
    return f"'{cell}" if starts_a_formula else cell


def _xlsx(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as workbook:
        sheet, last = workbook.add_worksheet(), 0
        sheet.add_write_handler(str, lambda sheet, *place: sheet.write_string(*place))
        sheet.set_column(0, len(header) - 1, 18)
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, header, workbook.add_format({"bold": True}))
        for last, row in enumerate(rows, 1):
            sheet.write_row(last, 0, row)
        sheet.autofilter(0, 0, last, len(header) - 1)
    return file.getvalue()
