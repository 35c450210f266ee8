"""Backups, upgrades and the doctor, by their commands, from one computer to PostgreSQL."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from subprocess import PIPE, Popen
from zipfile import ZipFile

import pytest

from benchmarks import servers

SCRIPTS = Path(__file__).with_name("keeping_work.py")


def start(medu, step):
    command = [*medu.program, "shell", "--no-imports", "-c", f"{SCRIPTS.read_text()}\n{step}()"]
    return Popen(command, env=medu.environment, cwd=medu.folder, stdin=PIPE, stdout=PIPE, text=True)


def output_of(medu, step):
    with start(medu, step) as process:
        output, _ = process.communicate()
    assert process.returncode == 0
    return output


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    medu = servers.Installation(tmp_path_factory.mktemp("laptop"))
    output_of(medu, "set_up")
    with start(medu, "edit_until_told") as editor:
        assert editor.stdout.readline() == "editing\n"
        medu.backup = Path(medu.folder, medu.run("backup").stdout.strip())
        editor.communicate("stop")
    assert editor.returncode == 0
    return medu


def test_a_backup_made_during_editing_is_of_one_moment_and_goes_to_postgresql_and_back(laptop, tmp_path, postgresql):
    team = servers.Installation(tmp_path / "team", DATABASE_URL=postgresql.new_database())
    assert team.run("restore", str(laptop.backup)).stdout.startswith("Restored")
    assert "Files: fine\nHistory: fine" in team.run("doctor").stdout
    assert "already has accounts" in team.run("restore", str(laptop.backup)).stderr
    again, second = servers.Installation(tmp_path / "again"), str(tmp_path / "second.zip")
    assert team.run("backup", second).returncode == again.run("restore", second).returncode == 0
    original, *restored = (json.loads(output_of(medu, "describe_and_edit")) for medu in (laptop, team, again))
    assert restored[0] == restored[1]
    assert restored[0]["export"] == original["export"]
    assert "CT1,col. 1,W" in original["export"]
    assert restored[0]["history"] == original["history"][: len(restored[0]["history"])]
    assert any(event["verb"] == "relabel" for event in restored[0]["history"])
    assert laptop.backup.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("member", "change", "cause"),
    [
        (
            "database/transcription_glyph.jsonl",
            lambda content: content.replace(b"G1", b"G2"),
            "is not as it was written",
        ),
        ("manifest.json", lambda content: content.replace(b"0001_initial", b"0099_later"), "Upgrade first"),
    ],
)
def test_a_damaged_or_newer_backup_is_refused_before_anything_is_written(laptop, tmp_path, member, change, cause):
    with ZipFile(laptop.backup) as whole, ZipFile(tmp_path / "other.zip", "w") as other:
        for name in whole.namelist():
            other.writestr(name, change(whole.read(name)) if name == member else whole.read(name))
    assert cause in servers.Installation(tmp_path).run("restore", "other.zip").stderr
    assert list((tmp_path / "data" / "uploads").iterdir()) == []


def test_the_doctor_names_each_fault_and_an_upgrade_keeps_a_copy_first(laptop):
    data = laptop.folder / "data"
    next(data.glob("uploads/1/*")).write_bytes(b"rot")
    with closing(sqlite3.connect(data / "medu.sqlite3")) as database, database:
        database.execute("UPDATE transcription_glyph SET code = 'Z9' WHERE id = 1")
        database.execute("DROP TRIGGER corpus_event_no_update")
    report = laptop.run("doctor")
    assert report.returncode == 1
    for fault in ("No workers", "not as it was uploaded", "let corpus_event be changed", "/texts/1/ does not agree"):
        assert fault in report.stdout
    assert output_of(laptop, "upgrade_from_an_older_state") == "False True False\n"
    with closing(sqlite3.connect(next(data.glob("backups/*.sqlite3")))) as copy:
        assert copy.execute("SELECT count(*) FROM django_migrations WHERE app = 'sessions'").fetchone() == (0,)
        assert copy.execute("SELECT name FROM corpus_project").fetchall() == [("Coffins",)]
