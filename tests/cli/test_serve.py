import re
import signal
import socket
import subprocess
import sys
import time
from urllib.request import ProxyHandler, build_opener

from tests.samples import MEDIATED, derivation, graph, markdown

GOOD = markdown(graph(), derivation())


def test_the_preview_follows_the_notes(project):
    def shows(name, text, wanted):
        """Saves the file until the page changes, since the watcher may not have started yet."""
        for attempt in range(600):
            if attempt % 100 == 0:
                project.write({name: text})
            if wanted in page():
                return True
            time.sleep(0.1)
        return False

    def page():
        with build_opener(ProxyHandler({})).open(f"{address}a.html", timeout=60) as reply:
            return reply.read().decode()

    command = [
        sys.executable,
        "-m",
        "sphinx_docalc",
        "serve",
        project.write({"a.md": GOOD}).folder,
        "--port",
        "0",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            serving = next(line for line in server.stdout if line.startswith("Serving"))
            address = re.search(r"http://127\.0\.0\.1:\d+/", serving)[0]
            assert "websocket-reload" in page()
            assert "docalc-failure" not in page()
            assert shows("a.md", markdown(graph(MEDIATED), derivation()), "docalc-failure")
            assert shows("conf.py", "1 / 0", "ZeroDivisionError")
            server.send_signal(signal.SIGINT)
            assert ": false: " in server.communicate(timeout=60)[0]
            assert server.returncode == 0
        finally:
            server.kill()
    assert sorted(path.name for path in project.folder.iterdir()) == ["a.md", "conf.py"]


def test_a_port_that_is_taken_is_a_wrong_call(project, docalc):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        call = docalc("serve", project.write({"a.md": GOOD}).folder, "--port", taken.getsockname()[1])
    assert call.status == 2
    assert "can't be used" in call.err
