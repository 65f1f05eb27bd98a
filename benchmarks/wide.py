"""Every command and route at one size and at ten times that, on both databases."""

import json
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import corpus
import servers
from deployment import Deployment, add_interest
from measuring import Client, milliseconds, print_table

SIZES = [500, 5000]  # feeds; one person follows them all, and for every 50 another follows 50
UNREAD = "/api/v1/articles?unread=true&limit=20"
SYNC = "/reader/api/0/stream/items/ids?output=json&s=user/-/state/com.google/reading-list&xt=user/-/state/com.google/read&n=10000"


def measure(scratch: Path, binary: Path) -> None:
    port = servers.free_port()
    addresses = corpus.write(scratch / "site", max(SIZES), port)
    columns: dict[str, dict[str, float]] = {}
    with servers.nginx(scratch / "site", port):
        for database in ("SQLite", "PostgreSQL"):
            for feeds in SIZES:
                with ExitStack() as stack:
                    folder = scratch / f"{database}-{feeds}"
                    url = stack.enter_context(servers.postgres(folder.with_suffix(".pg"))) if database == "PostgreSQL" else None
                    columns[f"{database}, {feeds:,} feeds"] = everything(Deployment(binary, folder, port, url), addresses[:feeds])
    names = next(iter(columns.values()))
    print_table(["", *columns], {name: [column[name] for column in columns.values()] for name in names})
    slow_hosts(scratch, binary, addresses[: min(SIZES)], port)


def everything(ours: Deployment, addresses: list[str]) -> dict[str, float]:
    api, opml = ours.add_person("alice"), ours.data / "feeds.opml"
    figures = {"`feed import`, s": ours.run("feed", "import", "--user", "alice", corpus.opml(opml, addresses)).seconds}
    for first in range(50, len(addresses), 50):
        ours.add_person(f"person{first}")
        ours.run("feed", "import", "--user", f"person{first}", corpus.opml(opml, addresses[first : first + 50]))
    figures["First refresh, s"] = ours.refresh().seconds
    figures["Refresh, all 304, s"] = ours.refresh().seconds
    figures["`feed export`, s"] = ours.run("feed", "export", "--user", "alice").seconds
    figures["Thumbnails of 1200 × 630 PNGs, /s"] = thumbnails_per_second(ours)
    ours.settle_thumbnails()
    figures["`thumbnails status`, s"] = ours.run("thumbnails", "status", "--json").seconds
    start = time.perf_counter()
    with ours.serving():
        figures["Start-up, ms"] = (time.perf_counter() - start) * 1000
        figures |= routes(api, Client(ours.port, {"Cookie": ours.sign_in("alice").cookies}))
    backup = ours.data / "backup"
    figures["`backup`, s"] = ours.run("backup", backup).seconds
    figures["`prune`, nothing due, s"] = ours.run("prune").seconds
    figures["`prune`, everything due, s"] = ours.run("prune", "--retention=1s").seconds
    figures["`restore`, s"] = ours.run("restore", "--force", backup).seconds
    backup.unlink()
    return figures


def routes(api: Client, browser: Client) -> dict[str, float]:
    cursor = ""
    for _ in range(100):
        cursor = json.loads(api.fetch("GET", f"/api/v1/articles?limit=200&cursor={cursor}"))["next"]
    figures = {"First interest until “For you” shows it, ms": milliseconds(lambda: add_interest(api, "rust"))}
    figures["Another interest, ms"] = milliseconds(lambda: add_interest(api, "機械学習"))
    phone = Client(api.port, {"Authorization": api.headers["Authorization"].replace("Bearer ", "GoogleLogin auth=")})
    reads = {
        "20 unread": (api, UNREAD),
        "20 unread, 20,000 deep": (api, f"{UNREAD}&cursor={cursor}"),
        "20 of one feed": (api, f"{UNREAD}&feed=7"),
        "20 of “For you”": (api, f"{UNREAD}&view=for-you"),
        "Search, rare word": (api, f"{UNREAD}&q={corpus.RARE_WORD}"),
        "Search, common word": (api, f"{UNREAD}&q={corpus.COMMON_WORD}"),
        "Search, phrase": (api, f"{UNREAD}&q=%22the+{corpus.COMMON_WORD}%22"),
        "Every unread count": (api, "/api/v1/unread"),
        "HTML page": (browser, "/latest"),
        "HTML article": (browser, "/articles/7"),
        "HTML list of feeds": (browser, "/feeds"),
        "Google Reader, 10,000 ids": (phone, SYNC),
        "Google Reader, 100 articles": (phone, "/reader/api/0/stream/contents?output=json&n=100"),
    }
    figures |= {f"{name}, ms": client.median_milliseconds("GET", path) for name, (client, path) in reads.items()}
    figures["Star, ms"] = api.median_milliseconds("PATCH", "/api/v1/articles/7", '{"starred": true}')
    figures["Thumb, ms"] = milliseconds(lambda: api.fetch("PATCH", "/api/v1/articles/7", '{"thumb": "up"}'))
    figures["Mark all read, ms"] = milliseconds(lambda: api.fetch("POST", "/api/v1/sweeps"))
    return figures


def thumbnails_per_second(ours: Deployment, seconds: float = 8) -> float:
    with suppress(subprocess.TimeoutExpired):
        subprocess.run([ours.binary, "thumbnails", "fetch", ours.allow], env=ours.settings, timeout=seconds, capture_output=True, check=True)
        raise RuntimeError("the thumbnails ran out before the time did")
    return ours.thumbnails()["stored"] / seconds


def slow_hosts(scratch: Path, binary: Path, addresses: list[str], port: int) -> None:
    rows: dict[str, list[float | None]] = {}
    for name, silent in {"10 hosts refuse": [], "10 hosts refuse, 10 never answer": corpus.HOSTS[10:20]}.items():
        ours = Deployment(binary, scratch / f"slow-{len(silent)}", port)
        ours.add_person("alice")
        ours.run("feed", "import", "--user", "alice", corpus.opml(scratch / "slow.opml", addresses))
        with servers.slow_site(scratch / "site", port, 0.2, corpus.HOSTS[:10], silent):
            rows[name] = [ours.refresh().seconds]
    print_table([f"{len(addresses)} feeds, 200 ms of latency", "First refresh, s"], rows)
