"""A sign-in and a link preview, guarded by `kawaraban guard`. See ../README.md."""

import base64
import hashlib
import hmac
import http.client
import json
import os
import re
import secrets
import unicodedata
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

GUARD_HOST = urlsplit(os.environ.get("GUARD_URL", "http://127.0.0.1:8480")).netloc
GUARD_TOKEN = os.environ["KAWARABAN_GUARD_TOKEN"]
PAGE = Path(__file__).parent.parent / "page"
FILES = {"/": ("index.html", "text/html"), "/page.js": ("page.js", "text/javascript")}
LARGEST_FORM = 16 * 1024
# The same words for a wrong password, an unknown name and a block: a difference would tell names apart.
FAILED = {"message": "Wrong name or password."}

Json = dict[str, Any]
Reply = tuple[int, Json, list[tuple[str, str]]]


@dataclass
class Account:
    salt: bytes
    password_hash: bytes

    @property
    def password_version(self) -> str:
        """New with each password and unique to the account, so no other's device cookie counts for it."""
        return self.salt.hex()


@dataclass
class Visit:
    ip: str
    cookies: dict[str, str]
    form: dict[str, str]


def hash_password(password: str, salt: bytes) -> bytes:
    return hashlib.scrypt(password.encode(), salt=salt, n=2**14, r=8, p=5)


def new_account(password: str) -> Account:
    salt = secrets.token_bytes(16)
    return Account(salt, hash_password(password, salt))


NOBODY = new_account(secrets.token_hex())
accounts: dict[str, Account] = {}
recovery_codes: dict[bytes, str] = {}
sessions: dict[str, str] = {}


def call_guard(path: str, body: Json | None = None) -> tuple[int, bytes]:
    connection = http.client.HTTPConnection(GUARD_HOST, timeout=70)
    try:
        method, content = ("POST", json.dumps(body)) if body else ("GET", None)
        connection.request(method, path, content, {"Authorization": f"Bearer {GUARD_TOKEN}"})
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


def ask_guard(path: str, body: Json) -> Json:
    """Empty for input that the guard calls bad, such as a blank name. Raises if there is no verdict."""
    status, content = call_guard(path, body)
    if status not in (200, 400):
        raise ConnectionError(content)
    return dict(json.loads(content)) if status == 200 else {}


def cookie(name: str, value: str, lifetime: str = "") -> tuple[str, str]:
    return "Set-Cookie", f"{name}={value}; HttpOnly; SameSite=Strict; Path=/{lifetime}"


def device_cookie(device: Json) -> tuple[str, str]:
    return cookie("device", device["device_token"], "; Max-Age=31536000")


def failure(verdict: Json) -> Reply:
    wait = verdict.get("retry_after")
    return (429, FAILED, [("Retry-After", str(wait))]) if wait else (401, FAILED, [])


def sign_in(visit: Visit) -> Reply:
    # The guard counts these spellings as one name. Use the same form when an account is made.
    name = unicodedata.normalize("NFKC", visit.form.get("name", "")).strip().lower()
    account = accounts.get(name, NOBODY)
    attempt = {"ip": visit.ip, "account": name, "password_version": account.password_version}
    evidence = {"device_token": visit.cookies.get("device"), "proof": visit.form.get("proof")}
    verdict = ask_guard("/v1/attempts", attempt | evidence)
    decision = verdict.get("decision")
    if decision == "ip_blocked":
        return failure(verdict)
    if decision == "step_up":
        return 403, {"message": "Use your recovery code to go on.", "step_up": verdict["step_up"]}, []

    # Every other path runs one hash, so that all failures take as long as a wrong password.
    checked = account if decision == "allow" else NOBODY
    typed = hash_password(visit.form.get("password", ""), checked.salt)
    if not hmac.compare_digest(typed, checked.password_hash) or checked is NOBODY:
        return failure(verdict)

    device = ask_guard("/v1/successes", {"ticket": verdict["ticket"]})
    session = secrets.token_urlsafe()
    sessions[session] = name
    return 200, {"message": f"Welcome, {name}."}, [cookie("session", session), device_cookie(device)]


def recover(visit: Visit) -> Reply:
    """A code cannot be guessed, so it is checked whatever the counters say."""
    name = recovery_codes.pop(hashlib.sha256(visit.form.get("code", "").strip().encode()).digest(), None)
    if name is None:
        status, _, headers = failure(ask_guard("/v1/invalid-codes", {"ip": visit.ip}))
        return status, {"message": "That code is not valid."}, headers
    proof = {"account": name, "password_version": accounts[name].password_version}
    device = ask_guard("/v1/owner-proofs", proof)
    return 200, {"message": "This device is trusted. Now sign in."}, [device_cookie(device)]


def preview(visit: Visit) -> Reply:
    if visit.cookies.get("session") not in sessions:
        return 401, {"message": "Sign in first."}, []
    query = urlencode({"url": visit.form.get("url", "")})
    status, content = call_guard(f"/v1/preview?{query}")
    page = json.loads(content)
    if status != 200:
        # Only "failed" is worth asking about again. The reason is for your log: it can name inner addresses.
        return status, {"message": f"No preview: {page['error']}."}, []
    status, jpeg = call_guard(f"/v1/thumbnail?{query}") if page["image"] else (404, b"")
    picture = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}" if status == 200 else None
    return 200, {"title": page["title"], "picture": picture}, []


class Handler(BaseHTTPRequestHandler):
    timeout = 20

    def do_GET(self) -> None:
        if self.path not in FILES:
            return self.send_error(404)
        file, kind = FILES[self.path]
        self.answer(200, (PAGE / file).read_bytes(), [("Content-Type", kind)])

    def do_POST(self) -> None:
        route = {"/login": sign_in, "/recover": recover, "/preview": preview}.get(self.path)
        length = self.headers.get("Content-Length", "0")
        is_cross_site = self.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
        if route is None or is_cross_site or not length.isdecimal() or int(length) > LARGEST_FORM:
            return self.send_error(400)
        form = dict(parse_qsl(self.rfile.read(int(length)).decode(errors="replace")))
        cookies = dict(re.findall(r"([^=; ]+)=([^;]*)", self.headers.get("Cookie", "")))
        try:
            status, body, headers = route(Visit(self.client_address[0], cookies, form))
        except OSError as error:
            # With no verdict, no password is checked.
            self.log_error("the guard did not answer: %r", error)
            status, body, headers = 503, {"message": "Try again later."}, []
        self.answer(status, json.dumps(body).encode(), [("Content-Type", "application/json"), *headers])

    def answer(self, status: int, content: bytes, headers: list[tuple[str, str]]) -> None:
        self.send_response(status)
        for name, value in [*headers, ("Content-Length", str(len(content)))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)


def main() -> None:
    password, code = secrets.token_hex(8), secrets.token_hex(16)
    accounts["alice"] = new_account(password)
    recovery_codes[hashlib.sha256(code.encode()).digest()] = "alice"
    server = ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", "8000"))), Handler)
    print(f"http://localhost:{server.server_port}\npassword of alice: {password}\nrecovery code: {code}", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
