"""The reader beside Miniflux: 500 feeds, 25,000 entries, one person."""

import json
import statistics
import time
from pathlib import Path

import corpus
import servers
from deployment import INTERESTS, PASSWORD, Deployment, add_interest
from measuring import Client, milliseconds, peak_megabytes, print_table, run

FEEDS = 500
IMPORT = "Import and first refresh, s"
UNCHANGED = "Refresh when every feed answers 304, s"
UNREAD = "First 20 unread through the API, /s"
FOR_YOU = "First 20 of “For you”, /s"
PAGE = "The HTML page of unread cards, /s"
SEARCHES = {"Search, rare word, ms": corpus.RARE_WORD, "Search, common word, ms": corpus.COMMON_WORD}
MEMORY = "Peak memory, MB"
SIZE = "Database, MB"


def measure(scratch: Path, binary: Path, miniflux: Path | None) -> None:
    port = servers.free_port()
    opml = corpus.opml(scratch / "feeds.opml", corpus.write(scratch / "site", FEEDS, port))
    with servers.nginx(scratch / "site", port):
        ours = kawaraban(Deployment(binary, scratch / "data", port), opml)
        theirs = peer(miniflux, scratch, opml) if miniflux else {}
    rows: dict[str, list[float | None]] = {}
    for name, value in ours.items():
        other = theirs.get(name)
        rows[name] = [value, other, other and (value / other if name.endswith("/s") else other / value)]
    print_table(["", "Kawaraban", "Miniflux", "Times better"], rows)


def kawaraban(ours: Deployment, opml: Path) -> dict[str, float]:
    api = ours.add_person("alice")
    imported, refreshed = ours.run("feed", "import", "--user", "alice", opml), ours.refresh()
    figures = {IMPORT: imported.seconds + refreshed.seconds, UNCHANGED: statistics.median(ours.refresh().seconds for _ in range(5))}
    figures[SIZE] = sum(file.stat().st_size for file in ours.data.iterdir()) / 1e6
    ours.settle_thumbnails()
    with ours.serving() as server:
        expect_all(json.loads(api.fetch("GET", "/api/v1/unread"))["latest"])
        figures[UNREAD] = api.per_second("/api/v1/articles?view=latest&unread=true&limit=20", 8)
        for name, word in SEARCHES.items():
            figures[name] = 1000 / api.per_second(f"/api/v1/articles?limit=20&q={word}", 1)
        figures[MEMORY] = max(refreshed.megabytes, peak_megabytes(server.pid))
        for phrase in INTERESTS:
            add_interest(api, phrase)
        figures[FOR_YOU] = api.per_second("/api/v1/articles?view=for-you&unread=true&limit=20", 8)
        figures[PAGE] = Client(ours.port, {"Cookie": ours.sign_in("alice").cookies}).per_second("/latest", 8)
        figures["Peak memory after ranking and signing in, MB"] = peak_megabytes(server.pid)
    return figures


def peer(miniflux: Path, scratch: Path, opml: Path) -> dict[str, float]:
    """Miniflux with its defaults, but refreshing all feeds in one batch and only when told to."""
    port = servers.free_port()
    api = Client(port, {"X-Auth-Token": "benchmark"})
    with servers.postgres(scratch / "postgres") as url:
        settings = {"DATABASE_URL": url, "LISTEN_ADDR": f"127.0.0.1:{port}", "DISABLE_SCHEDULER_SERVICE": "1", "BATCH_SIZE": str(FEEDS)}
        first_start = {"RUN_MIGRATIONS": "1", "CREATE_ADMIN": "1", "ADMIN_USERNAME": "alice", "ADMIN_PASSWORD": PASSWORD}

        def refresh() -> tuple[float, float]:
            servers.sql(url, "UPDATE feeds SET next_check_at = now() - interval '1 day'")
            return run([miniflux, "-refresh-feeds"], settings)[:2]

        with servers.running([miniflux], ("127.0.0.1", port), settings | first_start) as server:
            servers.sql(url, "INSERT INTO api_keys (user_id, token, description) VALUES (1, 'benchmark', '')")
            imported = milliseconds(lambda: api.fetch("POST", "/v1/import", opml.read_bytes())) / 1000
            seconds, megabytes = refresh()
            expect_all(int(servers.sql(url, "SELECT count(*) FROM entries")))
            servers.sql(url, "VACUUM ANALYZE")
            time.sleep(2)
            figures = {IMPORT: imported + seconds, UNCHANGED: statistics.median(refresh()[0] for _ in range(3))}
            figures[SIZE] = int(servers.sql(url, "SELECT pg_database_size(current_database())")) / 1e6
            figures[UNREAD] = api.per_second("/v1/entries?status=unread&limit=20&order=published_at&direction=desc", 8)
            for name, word in SEARCHES.items():
                figures[name] = 1000 / api.per_second(f"/v1/entries?limit=20&search={word}", 1)
            figures[MEMORY] = max(megabytes, peak_megabytes(server.pid))
    return figures


def expect_all(stored: int) -> None:
    if stored != FEEDS * corpus.ENTRIES:
        raise RuntimeError(f"only {stored} entries were stored")
