"""A known device signs in while wrong passwords pour in from 10,000 addresses."""

import statistics
import subprocess
from pathlib import Path

from deployment import Deployment
from measuring import Client, milliseconds, print_table

SIGN_INS = 200
# The addresses are only written in a header, as a proxy on loopback would. Half the guesses are at the owner.
GUESSES = """
local sent = 0
request = function()
  sent = sent + 1
  local source = sent % 10000
  local headers = {["Content-Type"] = "application/x-www-form-urlencoded",
                   ["X-Forwarded-For"] = "198.18." .. source % 250 .. "." .. math.floor(source / 250)}
  return wrk.format("POST", "/login", headers, "password=wrong&name=" .. (sent % 2 == 0 and "alice" or "user" .. sent))
end
"""


def measure(scratch: Path, binary: Path) -> None:
    ours, home = Deployment(binary, scratch / "data", 1), {"X-Forwarded-For": "192.0.2.1"}
    ours.add_person("alice")
    script = scratch / "guesses.lua"
    script.write_text(GUESSES)
    with ours.serving("--trusted-proxy=127.0.0.1"):
        device = home | {"Cookie": ours.sign_in("alice", home).cookies}
        idle = owner(ours, device)
        load: list[str | Path] = ["wrk", "-t1", "-c64", "-d120s", "--timeout", "30s", "-s", script, f"http://127.0.0.1:{ours.port}"]
        with subprocess.Popen(load, stdout=subprocess.PIPE, text=True) as flood:
            flooded = owner(ours, device)
            flood.send_signal(2)
            guesses = float(flood.communicate()[0].split("Requests/sec:")[1].split()[0])
    rows: dict[str, list[float | None]] = {name: [idle[name], flooded[name]] for name in idle}
    print_table(["", "Idle", "During the flood"], {"Wrong passwords, /s": [0, guesses], **rows})


def owner(ours: Deployment, device: dict[str, str]) -> dict[str, float]:
    statuses: list[int] = []

    def sign_in() -> None:
        answer = ours.sign_in("alice", device)
        statuses.append(answer.status)
        device["Cookie"] = answer.cookies or device["Cookie"]

    sign_ins, pages = [], []
    for _ in range(SIGN_INS):
        sign_ins.append(milliseconds(sign_in))
        pages.append(milliseconds(lambda: Client(ours.port, device).fetch("GET", "/latest")))
    return {
        f"Sign-ins refused, of {SIGN_INS}": SIGN_INS - statuses.count(303),
        "Sign-in, median ms": statistics.median(sign_ins),
        "Sign-in, p99 ms": statistics.quantiles(sign_ins, n=100)[-1],
        "A page, p99 ms": statistics.quantiles(pages, n=100)[-1],
    }
