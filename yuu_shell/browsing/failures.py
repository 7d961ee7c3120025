"""The browser's error codes, in plain words."""

import re

from yuu_shell.browsing.addresses import ONLY_THE_WEB, is_web, site

_ERRORS = {
    "NAME_NOT_RESOLVED|DNS_": "was not found. Check the address and your connection.",
    "CONNECTION_REFUSED": "refused the connection. Check the address, and that the server is running.",
    "TOO_MANY_REDIRECTS": "redirects without end.",
    "CERT|SSL": "has a certificate that cannot be trusted.",
    "UNSAFE_REDIRECT|UNKNOWN_URL_SCHEME|BLOCKED": f"leads away from the web. {ONLY_THE_WEB}",
    "AUTH|401": "asks for a password. Open it in your browser.",
    "": "could not be loaded.",
}


def explained(address: str, code: str) -> str:
    if not is_web(address):
        return ONLY_THE_WEB
    cause = next(cause for codes, cause in _ERRORS.items() if re.search(codes, code))
    return f"{site(address)} {cause}" + f" ({code})" * bool(code)
