from pathlib import PurePosixPath

import pytest

from retinue_core.sheets import read_rows

NAMES = {
    "cp1252": ["Zoë Bénard", "François Lefèvre", "Hélène Côté"],
    "cp1250": ["Łukasz Wiśniewski", "Małgorzata Dąbrowska", "Paweł Woźniak"],
    "cp1251": ["Иван Петров", "Мария Сидорова"],
    "gb18030": ["张伟", "王芳", "李娜", "刘洋"],
    "utf-8": ["Mië Süsô-Roçmébü", "Ann 👩‍🔬"],
}


@pytest.mark.parametrize("saved_as", NAMES)
@pytest.mark.parametrize("in_unicode", [None, "utf-8", "utf-8-sig", "utf-16"])
def test_names_are_read_as_they_were_typed_in_whatever_a_spreadsheet_saves(saved_as, in_unicode):
    text = "Name;Date\r\n" + "".join(f"{name};2026-06-0{day}\r\n" for day in (1, 2) for name in NAMES[saved_as])
    rows = read_rows(PurePosixPath("rota.csv"), text.encode(in_unicode or saved_as), {"name", "date"}.issubset)
    assert [row.cells["name"] for row in rows] == 2 * NAMES[saved_as]


def test_one_accent_at_the_end_of_a_long_table_is_seen():
    content = b"Name,Date\n" + b"Ann Lee,2026-06-01\n" * 20_000 + "Zoë,2026-06-02\n".encode()
    assert read_rows(PurePosixPath("rota.csv"), content, {"name", "date"}.issubset)[-1].cells["name"] == "Zoë"
