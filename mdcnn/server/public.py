"""The address under which a proxy or a hosting service shows the dashboard to visitors."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from mdcnn import files
from mdcnn.errors import InputError, quote
from mdcnn.server.addresses import bracketed

# Ours first; then those in which Render, Hugging Face Spaces, Railway and Koyeb name an app.
VARIABLES = (
    "MDCNN_PUBLIC_URL",
    "RENDER_EXTERNAL_HOSTNAME",
    "SPACE_HOST",
    "RAILWAY_PUBLIC_DOMAIN",
    "KOYEB_PUBLIC_DOMAIN",
)
_COMMUNITY_CLOUD = Path("/mount/src")  # where it puts a repository
_USUAL_PORTS = {"http": 80, "https": 443}
_STREAMLITS_PATHS = ("_stcore", "component", "media", "static")


@dataclass(frozen=True)
class PublicUrl:
    scheme: str
    name: str  # in lower case
    port: int
    prefix: str  # "" or a path such as "/lab/mdcnn"

    @classmethod
    def read(cls, url: object) -> "PublicUrl":
        try:
            parts = urlsplit(url if isinstance(url, str) else "")
            name = (parts.hostname or "").encode("idna").decode()
            port = _USUAL_PORTS[parts.scheme] if parts.port is None else parts.port
            prefix = parts.path.rstrip("/")
            is_sound = (
                parts.scheme in _USUAL_PORTS
                and port > 0
                and re.fullmatch(r"[\w.:-]+", name)
                and re.fullmatch(r"(/(?!\.)[\w.~@+-]+)*", prefix, re.ASCII)
                and not (parts.query or parts.fragment or "@" in parts.netloc)
            )
        except (ValueError, KeyError):
            is_sound = False
        if not is_sound:
            raise InputError(
                f"The public URL cannot be {quote(url, 80)}; give the address that visitors "
                "type, with no login, query or space in it, such as https://example.org/mdcnn."
            )
        # Of a request for such a path, nobody could tell whether the proxy had shortened it.
        pages = (page.stem for page in (files.app_folder() / "pages").glob("*.py"))
        if prefix and (first := prefix.split("/")[1]) in (*_STREAMLITS_PATHS, *pages):
            raise InputError(f"The dashboard uses the path /{first} itself; choose another.")
        return cls(parts.scheme, name, port, prefix)

    @property
    def netloc(self) -> str:
        """As a browser writes it."""
        port = "" if self.port == _USUAL_PORTS[self.scheme] else f":{self.port}"
        return bracketed(self.name) + port

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.netloc}"

    def __str__(self) -> str:
        return f"{self.origin}{self.prefix}/"


def find_public_url(given: str | None = None) -> PublicUrl | None:
    """The URL that was given, or else the one that the environment names."""
    if given is not None:
        return PublicUrl.read(given)
    for variable in VARIABLES:
        if value := os.environ.get(variable, "").split(",")[0].strip():
            return PublicUrl.read(value if "://" in value else f"https://{value}")
    return None


def is_community_cloud() -> bool:
    """Streamlit Community Cloud does not tell an app its name."""
    return files.app_folder().is_relative_to(_COMMUNITY_CLOUD)
