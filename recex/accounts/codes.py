"""The secret part of a one-time link. Only its digest is stored."""

import hashlib
import secrets


def new_code() -> str:
    return secrets.token_hex(18)


def digest(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()
