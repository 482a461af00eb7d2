"""The language of the pages: English, or a hospital's own gettext catalogue."""

import io
from datetime import date
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.dates import format_date, format_skeleton
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po
from babel.support import NullTranslations, Translations

from retinue_core.errors import Refusal


def translatable(text: str) -> str:
    """Marks text for the catalogue. It is translated where it is shown."""
    return text


class Language:
    def __init__(self, catalogue_file: Path | None) -> None:
        self.locale, self.translations = Locale("en", "001"), NullTranslations()
        if catalogue_file:
            try:
                with catalogue_file.open("rb") as file:
                    catalogue = read_po(file, abort_invalid=True)
            except (PoFileError, UnknownLocaleError, ValueError) as error:
                raise Refusal(f"RETINUE_TRANSLATION is not a sound .po file: {error}") from None
            if faulty := next((message for message, _ in catalogue.check()), None):
                raise Refusal(f"RETINUE_TRANSLATION changes the placeholders of: {faulty.id}")
            write_mo(compiled := io.BytesIO(), catalogue)
            self.locale, self.translations = (
                catalogue.locale or self.locale,
                Translations(io.BytesIO(compiled.getvalue())),
            )

    def gettext(self, text: str) -> str:
        return self.translations.gettext(text) if text else text

    def word(self, value: str) -> str:
        """An enum's word, such as a level or a role."""
        return self.gettext(capitalised(value))

    def day(self, day: date) -> str:
        return format_date(day, "medium", self.locale)

    def month(self, day: date) -> str:
        return format_skeleton("yMMM", day, locale=self.locale)


def capitalised(word: str) -> str:
    return "PACS" if word == "pacs" else word[:1].upper() + word[1:].replace("-", " ").replace("_", " ")
