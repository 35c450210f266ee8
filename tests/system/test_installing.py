"""Medu as it is installed, started and stopped."""

import json
import signal
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import urlopen

from benchmarks import servers
from benchmarks.servers import ROOT


def test_a_wheel_serves_and_reads_outside_the_checkout(tmp_path, sample_png):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        assert sum(item.file_size for item in wheel.infolist() if "/shipped/" in item.filename) < 15_000_000
    medu = servers.Installation(tmp_path, PYTHONPATH=str(tmp_path / "site"))
    assert str(tmp_path / "site") in medu.run("diffsettings").stdout.split("TEMPLATES")[1]
    (tmp_path / "page.png").write_bytes(sample_png)
    assert len(json.loads(medu.run("read", "page.png", "--format", "json").stdout)["pages"][0]["regions"]) == 10
    with medu.start("serve", "--port", str(medu.port), "--no-workers"):
        for url in (
            medu.first_account_link(),
            *(f"{medu.url}/static/{name}" for name in ("css/base.css", "leaflet/leaflet.js")),
        ):
            with urlopen(url) as response:
                assert response.status == 200


def processes_using(folder):
    def uses(environ):
        try:
            return str(folder).encode() in environ.read_bytes()
        except OSError:
            return False

    return [environ.parent.name for environ in Path("/proc").glob("[0-9]*/environ") if uses(environ)]


def test_ctrl_c_stops_every_process_and_a_taken_port_is_explained(tmp_path):
    medu = servers.Installation(tmp_path)
    with medu.start("serve", "--port", str(medu.port)) as server:
        medu.first_account_link()
        assert "Choose another with --port" in medu.run("serve", "--port", str(medu.port)).stderr
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(20) == 0
    servers.wait_for(lambda: not processes_using(tmp_path), 5)
    assert (tmp_path / "data" / "secret-key").stat().st_mode & 0o077 == 0


def test_a_killed_server_leaves_no_process_to_hold_its_port(tmp_path):
    medu = servers.Installation(tmp_path)
    with medu.start("serve", "--port", str(medu.port), "--no-workers") as server:
        medu.first_account_link()
        server.process.kill()
    servers.wait_for(lambda: not processes_using(tmp_path), 5)


def imported_by(code, tmp_path):
    environment = servers.Installation(tmp_path, DJANGO_SETTINGS_MODULE="medu.settings").environment
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    return set(subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout.split())


def test_the_web_process_loads_no_network_and_reading_loads_no_django(tmp_path):
    assert not {"onnxruntime", "cv2", "torch", "pypdfium2"} & imported_by("import medu.wsgi", tmp_path)
    assert not {"django", "torch"} & imported_by("import medu.commands.read", tmp_path)


def test_the_migrations_match_the_models(tmp_path):
    assert servers.Installation(tmp_path).run("makemigrations", "--check", "--dry-run").returncode == 0
