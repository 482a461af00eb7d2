"""A resident's portfolio, for a review committee."""

from collections.abc import Iterable, Sequence
from datetime import date
from importlib.util import find_spec
from pathlib import Path

from fpdf import FPDF, FontFace

from retinue_core.contracts.portfolio import LogEntry, Portfolio
from retinue_core.grading import COMPETENT_GRADE, COMPETENT_SCORE
from retinue_gateway.pages.language import Language
from retinue_gateway.tables import Person

# Matplotlib ships DejaVu, which has Latin, Greek and Cyrillic.
_MATPLOTLIB = find_spec("matplotlib")
FONTS = Path(str(_MATPLOTLIB and _MATPLOTLIB.origin)).parent / "mpl-data/fonts/ttf"
TEAL, PALE = (15, 98, 112), (240, 244, 245)
GRADES_SHOWN, FEEDBACK_SHOWN = 8, 10


class Document(FPDF):
    def __init__(self, foot: str) -> None:
        super().__init__()
        self._foot = foot
        self.add_font("DejaVu", "", FONTS / "DejaVuSans.ttf")
        self.add_font("DejaVu", "B", FONTS / "DejaVuSans-Bold.ttf")
        self.set_margins(16, 16)
        self.add_page()

    def footer(self) -> None:
        self.set_y(-12)
        self.set_font("DejaVu", size=7)
        self.cell(text=f"{self._foot} · {self.page_no()}")

    def words(self, text: str, size: float = 9, style: str = "") -> None:
        self.set_font("DejaVu", style, size)
        self.multi_cell(0, size * 0.55, text, align="L", new_x="LMARGIN", new_y="NEXT")
        self.ln(1.5)

    def heading(self, text: str) -> None:
        self.ln(3)
        if self.will_page_break(30):
            self.add_page()
        self.words(text, 12, "B")

    def grid(self, header: Sequence[str], rows: Iterable[Sequence[object]], widths: Sequence[int]) -> None:
        self.set_font("DejaVu", size=8)
        self.set_draw_color(210)
        cells = [header, *(["" if cell is None else str(cell) for cell in row] for row in rows)]
        look = FontFace(emphasis="B", color=TEAL, fill_color=PALE)
        with self.table(
            cells,
            col_widths=widths,
            headings_style=look,
            borders_layout="HORIZONTAL_LINES",
            text_align="LEFT",
            line_height=5,
        ):
            pass


def write_pdf(
    resident: Person,
    portfolio: Portfolio,
    log: list[LogEntry],
    names: dict[str, str],
    today: date,
    language: Language,
    *,
    simulated: bool,
) -> bytes:
    _, day, goals = language.gettext, language.day, portfolio.goals
    document = Document(f"{resident.name} · {day(today)}")
    document.set_title(f"{_('Portfolio')}: {resident.name}")
    document.words(resident.name, 18, "B")
    since = _("Fundus portfolio from %(start)s to %(end)s. Cases answered: %(cases)d.")
    document.words(since % {"start": day(resident.started_on), "end": day(today), "cases": len(log)})
    if simulated:
        document.words(_("Simulated programme: the people, history and grades are made up."), style="B")

    document.heading(_("Goals"))
    reached = [f"{count} / {goals.out_of}" for count in (goals.seen_once, goals.seen_three, goals.competent)]
    document.grid([_("Seen once"), _("Seen three times"), _("Competent")], [reached], (1, 1, 1))

    document.heading(_("Teaching files"))
    rows = (
        (
            _(file.name),
            file.count,
            " ".join(f"{one.grade}{'*' * one.checklist_draft}" for one in file.grades[-GRADES_SHOWN:]),
            file.mean_grade and f"{file.mean_grade:.1f}",
            file.last_seen and day(file.last_seen),
            "✓" if file.competent else "",
        )
        for file in (*portfolio.files, *portfolio.rare_files)
    )
    document.grid(
        [_("Condition"), _("Cases"), _("Latest grades"), _("Mean"), _("Last seen"), _("Competent")],
        rows,
        (62, 13, 43, 13, 24, 23),
    )
    rule = _(
        "Competence takes a grade of %(grade)d with a score of %(score)d. * Marked on a model-written draft checklist."
    )
    document.ln(1)
    document.words(rule % {"grade": COMPETENT_GRADE, "score": COMPETENT_SCORE}, 7)

    if portfolio.months:
        document.heading(_("By month"))
        months = (
            (language.month(one.first_day), one.cases, one.mean_score, one.goals.competent) for one in portfolio.months
        )
        document.grid([_("Month"), _("Cases"), _("Mean score"), _("Competent")], months, (1, 1, 1, 1))
    conditions = {file.condition: _(file.name) for file in (*portfolio.files, *portfolio.rare_files)}
    if commented := sorted((one for one in log if one.feedback), key=lambda one: one.day)[-FEEDBACK_SHOWN:]:
        document.heading(_("Latest feedback"))
        for one in reversed(commented):
            document.words(f"{day(one.day)} · {conditions[one.condition]} · {names[str(one.marker_id)]}", 8, "B")
            document.words(str(one.feedback), 8)
    document.heading(_("Review committee"))
    document.ln(8)
    document.words(f"{_('Signed')}  {'_' * 50}     {_('Date')}  {'_' * 24}")
    return bytes(document.output())
