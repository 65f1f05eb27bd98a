"""Throwaway servers on loopback. Each lives as long as its `with` block."""

import asyncio
import os
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from corpus import HOSTS

NOBODY = 65534 if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
POSTGRES = max(Path("/usr/lib/postgresql").glob("*/bin"))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running(
    words: Sequence[str | Path], address: tuple[str, int], settings: Mapping[str, str] | None = None, user: int | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """Enters once the process listens."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(words, env={**os.environ, **(settings or {})}, user=user, cwd="/", stdout=quiet, stderr=quiet) as process:
        try:
            deadline = time.monotonic() + 60
            while not listens(address):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{words[0]} did not start")
                time.sleep(0.002)
            yield process
        finally:
            process.terminate()


def listens(address: tuple[str, int]) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


@contextmanager
def nginx(site: Path, port: int) -> Iterator[None]:
    """Serves the site with ETags. Every article's page names a picture of its own."""
    listen = "".join(f"listen {host}:{port};" for host in HOSTS)
    temporary = "".join(f"{kind}_temp_path {site};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (site / "nginx.conf").write_text(f"""
        daemon off; pid {site}/nginx.pid; error_log stderr; worker_rlimit_nofile 8192; events {{ worker_connections 4096; }}
        http {{ access_log off; sendfile on; {temporary} types {{ application/xml xml; image/png png; }}
            server {{ {listen} root {site};
                location /article/ {{ default_type text/html; return 200 '<meta property="og:image" content="/image$uri">'; }}
                location /image/ {{ try_files /picture.png =404; }} }} }}""")
    with running(["nginx", "-c", site / "nginx.conf"], (HOSTS[-1], port)):
        yield


@contextmanager
def slow_site(site: Path, port: int, latency: float, dead: Sequence[str], silent: Sequence[str]) -> Iterator[None]:
    """Answers after `latency`. The `dead` hosts refuse connections, and the `silent` ones never answer."""

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
        if writer.get_extra_info("sockname")[0] in silent:
            await reader.read()
        else:
            await asyncio.sleep(latency)
            body = (site / Path(path).name).read_bytes()
            writer.write(b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))
        writer.close()

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(answer, [host for host in HOSTS if host not in dead], port))
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()


@contextmanager
def postgres(folder: Path) -> Iterator[str]:
    """Yields the URL of an empty database, with PostgreSQL's default settings."""
    folder.mkdir()
    if NOBODY:
        shutil.chown(folder, NOBODY)
    options = ["-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8"]
    subprocess.run([POSTGRES / "initdb", "-D", folder, *options], user=NOBODY, cwd="/", check=True, capture_output=True)
    port = free_port()
    url = f"postgres://postgres@127.0.0.1:{port}/postgres?sslmode=disable"
    with running([POSTGRES / "postgres", "-D", folder, "-p", str(port), "-h", "127.0.0.1", "-k", ""], ("127.0.0.1", port), user=NOBODY):
        subprocess.run([POSTGRES / "pg_isready", "-q", "-t", "30", "-d", url], check=False)
        time.sleep(1)
        yield url


def sql(url: str, statement: str) -> str:
    return subprocess.run([POSTGRES / "psql", "-Atc", statement, url], check=True, capture_output=True, text=True).stdout.strip()
