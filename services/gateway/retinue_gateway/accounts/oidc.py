"""The hospital's OpenID Connect provider: people by the authorization code flow, and a PACS by client credentials."""

import hashlib
import secrets
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote_plus

import httpx
import jwt

from retinue_core.errors import NotAllowed, NotSignedIn, Refusal, Unavailable
from retinue_core.settings import Settings
from retinue_core.vocabulary import Role

# Public keys only: with a shared secret, whoever knew it could sign.
ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
# Of several, the first. A resident's comes before any that would lift their blinding.
PRECEDENCE = (Role.RESIDENT, Role.DIRECTOR, Role.ATTENDING, Role.TECHNICIAN, Role.ADMINISTRATOR)
LEEWAY_SECONDS, TIMEOUT_SECONDS = 30, 10


@dataclass(frozen=True)
class Vouched:
    subject: str
    username: str
    name: str
    role: Role


class Provider:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._issuer = settings, str(settings.oidc_issuer)
        try:
            named = {
                name.strip(): Role(role.strip())
                for name, _, role in (pair.rpartition("=") for pair in settings.oidc_roles)
            }
        except ValueError:
            raise Refusal(
                f"RETINUE_OIDC_ROLES takes pairs such as EyeResidents=resident. The roles are {', '.join(Role)}."
            ) from None
        self._roles = named or {f"retinue-{role}": role for role in Role}

    @cached_property
    def metadata(self) -> dict[str, Any]:
        found = _ask("GET", f"{self._issuer.rstrip('/')}/.well-known/openid-configuration")
        if str(found.get("issuer")).rstrip("/") != self._issuer.rstrip("/"):
            raise Unavailable("The sign-in provider calls itself by another name than RETINUE_OIDC_ISSUER.")
        return found

    @cached_property
    def _keys(self) -> jwt.PyJWKClient:
        return jwt.PyJWKClient(self.metadata["jwks_uri"], timeout=TIMEOUT_SECONDS)

    def authorization_url(self, back_to: str, attempt: str, *, afresh: bool) -> str:
        """`attempt` is a secret of this browser's, from which the state, the nonce and the PKCE verifier follow."""
        query = {
            "response_type": "code",
            "client_id": self._settings.oidc_client_id,
            "redirect_uri": back_to,
            "scope": self._settings.oidc_scopes,
            "state": _derived(attempt, "state"),
            "nonce": _derived(attempt, "nonce"),
            "code_challenge": _derived(_derived(attempt, "verifier")),
            "code_challenge_method": "S256",
            # Or whoever sat down at a locked screen would be let in on the provider's own session.
            **({"prompt": "login"} if afresh else {}),
        }
        return str(httpx.URL(self.metadata["authorization_endpoint"]).copy_merge_params(query))

    def person(self, back_to: str, attempt: str, state: str, code: str) -> Vouched:
        if not attempt or not secrets.compare_digest(state.encode(), _derived(attempt, "state").encode()):
            raise NotAllowed("That sign-in was not started in this browser, or took too long. Try again.")
        client, secret = self._settings.oidc_client_id, self._settings.oidc_client_secret
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": back_to,
            "code_verifier": _derived(attempt, "verifier"),
        }
        proof = {"auth": (quote_plus(client), quote_plus(secret.get_secret_value()))} if secret else {}
        tokens = _ask(
            "POST", self.metadata["token_endpoint"], data=form if secret else form | {"client_id": client}, **proof
        )
        claims = self._claims(tokens.get("id_token", ""), client)
        # OpenID Connect Core 3.1.3.7: a token for several audiences names the one that it was issued to.
        if claims.get("nonce") != _derived(attempt, "nonce") or claims.get("azp", client) != client:
            raise NotAllowed("That sign-in was not started in this browser, or took too long. Try again.")
        if not self._granted(claims) and "userinfo_endpoint" in self.metadata:  # Some providers keep the ID token bare.
            more = _ask(
                "GET", self.metadata["userinfo_endpoint"], headers={"Authorization": f"Bearer {tokens['access_token']}"}
            )
            claims = more | claims if more.get("sub") == claims["sub"] else claims
        role = next((role for role in PRECEDENCE if role in self._granted(claims)), None)
        if role is None:
            raise NotAllowed("Your hospital account has no role in Retinue. Ask IT to give it one.")
        username = str(claims.get("preferred_username") or claims.get("email") or claims["sub"])
        return Vouched(f"{claims['iss']} {claims['sub']}", username, str(claims.get("name") or username), role)

    def machine(self, access_token: str) -> Vouched:
        if not self._settings.oidc_audience:
            raise NotSignedIn("The provider's tokens are accepted only once RETINUE_OIDC_AUDIENCE is set.")
        claims = self._claims(access_token, self._settings.oidc_audience)
        if Role.PACS not in {*self._granted(claims), *map(self._roles.get, str(claims.get("scope", "")).split())}:
            raise NotAllowed("The token does not carry the role or scope of a PACS.")
        name = str(claims.get("client_id") or claims.get("azp") or claims["sub"])
        return Vouched(f"{claims['iss']} client {claims['sub']}", name, name, Role.PACS)

    def _claims(self, token: str, audience: str) -> dict[str, Any]:
        try:
            name = jwt.get_unverified_header(token).get("kid")
            key = self._keys.get_signing_key(name) if name else self._keys.get_jwk_set().keys[0]
            checks: dict[str, Any] = {"audience": audience, "issuer": self.metadata["issuer"], "leeway": LEEWAY_SECONDS}
            return jwt.decode(token, key.key, ALGORITHMS, {"require": ["exp", "iat", "sub"]}, **checks)
        except jwt.PyJWKClientConnectionError as error:
            raise Unavailable("The sign-in provider is out of reach.") from error
        except (jwt.PyJWTError, TypeError) as error:
            raise NotSignedIn("The token is expired, or is not from this provider or for Retinue.") from error

    def _granted(self, claims: dict[str, Any]) -> set[Role]:
        path, value = self._settings.oidc_roles_claim, claims
        # A claim's own name may hold dots, as a URL does.
        for name in [path] if path in claims else path.split("."):
            value = value.get(name, {}) if isinstance(value, dict) else {}
        return {
            self._roles[name]
            for name in map(str, [value] if isinstance(value, str) else value or ())
            if name in self._roles
        }


def _ask(method: str, url: str, **parts: Any) -> dict[str, Any]:
    try:
        response = httpx.request(method, url, timeout=TIMEOUT_SECONDS, **parts)
        if response.is_client_error and method == "POST":
            raise NotAllowed("The sign-in provider refused. Try again, or ask IT to check Retinue's client secret.")
        return dict(response.raise_for_status().json())
    except (httpx.HTTPError, ValueError) as error:
        raise Unavailable("The sign-in provider is out of reach.") from error


def _derived(*parts: str) -> str:
    return urlsafe_b64encode(hashlib.sha256(" ".join(parts).encode()).digest()).decode().rstrip("=")
