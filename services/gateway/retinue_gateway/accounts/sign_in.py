"""Checking a password, with guessing throttled."""

from datetime import timedelta

from sqlalchemy import delete, select

from retinue_core.errors import NotSignedIn, Throttled
from retinue_gateway.accounts import credentials, passwords
from retinue_gateway.clinic import Clinic
from retinue_gateway.tables import Credential, Person, SignInAttempt

WINDOW = timedelta(minutes=15)
# The first limit is tight. The others are loose, so that one person's mistakes seldom lock another out.
FOR_ACCOUNT_AND_ADDRESS = 5
FOR_ACCOUNT = 25
FOR_ADDRESS = 100


def sign_in(clinic: Clinic, username: str, password: str, address: str) -> tuple[Credential, str]:
    checked = check_password(clinic, username, password, address)
    with clinic.database.writing() as session:
        person = session.get_one(Person, checked.id)
        if person.password_hash != checked.password_hash:
            raise NotSignedIn("The password has just been changed.")
        clinic.audit(session, person.username, "signed in", address)
        return credentials.begin_session(clinic, session, person)


def check_password(clinic: Clinic, username: str, password: str, address: str) -> Person:
    username, now = username.strip().lower(), clinic.clock.now()
    account = clinic.pseudonym("username", username)
    same_account, same_address = SignInAttempt.username == account, SignInAttempt.address == address
    limits = (
        (same_account & same_address, FOR_ACCOUNT_AND_ADDRESS),
        (same_account, FOR_ACCOUNT),
        (same_address, FOR_ADDRESS),
    )
    with clinic.database.writing() as session:
        session.execute(delete(SignInAttempt).where(SignInAttempt.at <= now - WINDOW))
        for scope, limit in limits:
            latest = select(SignInAttempt.at).where(scope).order_by(SignInAttempt.at.desc())
            if oldest := session.scalar(latest.offset(limit - 1).limit(1)):
                wait = int((oldest + WINDOW - now).total_seconds()) + 1
                raise Throttled(f"Too many failed sign-ins. Try again in {-(-wait // 60)} minutes.", wait)
        # Counted before it is checked, or guesses sent together would all get through.
        session.add(SignInAttempt(username=account, address=address, at=now))
        person = session.scalar(select(Person).filter_by(username=username, active=True))

    if not passwords.matches(person.password_hash if person else None, password) or person is None:
        clinic.audit_now(person.username if person else "(unknown account)", "failed to sign in", address)
        raise NotSignedIn("The username or password is wrong.")
    with clinic.database.writing() as session:
        session.execute(delete(SignInAttempt).where(same_account, same_address))
    return person
