"""The log's lines, with every secret taken out, whichever library wrote them."""

import copy
import logging
import re
from urllib.parse import quote, unquote, urlsplit

from django.conf import settings

from recex.db.outages import outage_behind

HIDDEN = "[hidden]"
_SLASH = r"(?:/|%2F|%252F)"
# What comes before a secret. A link may be quoted inside another's query.
_SECRET_AFTER = re.compile(
    rf"""(
        {_SLASH} (?: setup | invitation | reset | embed | review (?:{_SLASH}join)? ) {_SLASH} (?= [\w-]{{8}} )
        | \b Bearer \s+
        | \b recex_ (?= [0-9a-f]{{36}} )
        | \b (?: api_key | token | password ) =
        | \( (?: token | invitation | digest | session_key ) \) = \(
    ) [^\s/&'")]+""",
    re.VERBOSE | re.IGNORECASE,
)
_PASSWORD_IN_URL = re.compile(r"(://[^\s:/@]*:)[^\s/]+(?=@)")


def redact(text: str) -> str:
    # All are found before any is hidden: a password such as "recex" may be part of what marks another secret.
    spans = [found.span() for secret in _configured_secrets() for found in re.finditer(re.escape(secret), text)]
    spans += [(found.end(1), found.end()) for one in (_SECRET_AFTER, _PASSWORD_IN_URL) for found in one.finditer(text)]
    shown, at = [], 0
    for start, end in sorted(spans):
        if start >= at:
            shown.append(text[at:start])
        at = max(at, end)
    return HIDDEN.join([*shown, text[at:]])


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # An outage fails every request and every duty alike, and their tracebacks would bury its cause.
        if record.exc_info and (found := outage_behind(record.exc_info[1])):
            record = copy.copy(record)
            record.msg, record.args = "%s (%s)", (record.getMessage(), found[1])
            record.exc_info = record.exc_text = None
        return redact(super().format(record))


def _configured_secrets() -> set[str]:
    values = [
        settings.DATABASES["default"].get("PASSWORD"),
        unquote(urlsplit(settings.REDIS_URL).password or ""),
        *(getattr(settings, name) for name in dir(settings) if name.endswith(("_KEY", "_PASSWORD", "_TOKEN"))),
    ]
    return {form for value in values if value and isinstance(value, str) for form in (value, quote(value, safe=""))}
