"""The four causes of a failed sign-in must take the same time, or the time would tell them apart."""

import random
import statistics
from pathlib import Path
from urllib.parse import urlencode

from deployment import Deployment
from measuring import Client, milliseconds, print_table

ROUNDS = 300
# Out of the way, so that no attempt is challenged. The pair's limit stays.
RAISED = ["source-limit", "network-limit", "site-limit", "account-limit", "account-budget"]


def measure(scratch: Path, binary: Path) -> None:
    ours = Deployment(binary, scratch / "data", 1)
    ours.add_person("alice")
    ours.add_person("carol")
    ours.run("user", "add", "admin", "--password-stdin", "--admin")
    admin = Client(ours.port, {"Authorization": f"Bearer {ours.run('user', 'token', 'admin').output.strip()}"})
    with ours.serving("--trusted-proxy=127.0.0.1", *(f"--login-{limit}=1000000" for limit in RAISED)):
        admin.fetch("PATCH", "/api/v1/admin/people/2", '{"disabled": true}')
        for _ in range(5):
            fail(ours.port, "alice", "192.0.2.1")
        times: dict[str, list[float]] = {"Wrong password": [], "Unknown name": [], "Disabled account": [], "Blocked pair": []}
        order = random.Random(1)
        for number in range(ROUNDS):
            fresh = f"198.18.{number // 250}.{number % 250}"
            attempts = list(zip(times, [("alice", fresh), ("zelda", fresh), ("carol", fresh), ("alice", "192.0.2.1")], strict=True))
            order.shuffle(attempts)
            for cause, (name, address) in attempts:
                times[cause].append(fail(ours.port, name, address))
    medians = {cause: statistics.median(taken) for cause, taken in times.items()}
    quickest = min(medians.values())
    rows = {cause: [median, 100 * (median / quickest - 1)] for cause, median in medians.items()}
    print_table(["Failed sign-in", "Median, ms", "Above the quickest, %"], rows)


def fail(port: int, name: str, address: str) -> float:
    client, form = Client(port, {"X-Forwarded-For": address}), urlencode({"name": name, "password": "a wrong password"})

    def attempt() -> None:
        status = client.send("POST", "/login", form, "application/x-www-form-urlencoded").status
        if status != 401:
            raise RuntimeError(f"{name} from {address}: {status}")

    return milliseconds(attempt)
