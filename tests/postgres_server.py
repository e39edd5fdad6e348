"""A throw-away PostgreSQL on loopback."""

import glob
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg2

PASSWORD = "throwaway-s3cret"
_USER = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root


def find_binaries():
    candidates = [
        shutil.which("initdb"),
        *sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb"), reverse=True),
    ]
    return next((Path(path).resolve().parent for path in candidates if path), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def administer(url, sql):
    """Run a statement outside a transaction, and return its rows."""
    with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
        connection.autocommit = True
        cursor.execute(sql)
        return cursor.fetchall() if cursor.description else []


class Server:
    """Runs inside a `with` block, where it can be crashed and started again. `url` is a superuser's."""

    def __init__(self, *settings, superuser="structdb"):
        self.port = port = free_port()
        self._superuser = superuser
        self.url = f"postgresql://{superuser}:{PASSWORD}@127.0.0.1:{port}/postgres"
        self._settings = [
            f"port={port}",
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=''",
            *settings,
        ]

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="structdb-postgres-")
        self.folder = Path(self._folder.name)
        (self.folder / "password").write_text(PASSWORD)
        if _USER:
            shutil.chown(self.folder, _USER)
        options = f"-U {self._superuser} --pwfile=password -A scram-sha-256 -E UTF8 --no-locale -N"
        self._run("initdb", *options.split(), check=True)
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        self._folder.cleanup()

    @property
    def pid(self):
        return int((self.folder / "data/postmaster.pid").read_text().split()[0])

    def start(self, file_limit=None):
        """With `file_limit`, no file can grow beyond so many bytes, as on a full disk."""
        settings = [*self._settings, *["dynamic_shared_memory_type=sysv"] * bool(file_limit)]
        prefix = ["prlimit", f"--fsize={file_limit}"] if file_limit else []
        options = " ".join(f"-c {setting}" for setting in settings)
        (self.folder / "log").unlink(missing_ok=True)
        self._run("pg_ctl", "-w", "-l", "log", "-o", options, "start", prefix=prefix, check=True)

    def stop(self, mode="immediate"):
        """By default as in a crash. It may be down already."""
        self._run("pg_ctl", "-w", "-m", mode, "stop", stderr=subprocess.DEVNULL)

    def _run(self, program, *arguments, prefix=(), **options):
        command = [*prefix, find_binaries() / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=_USER, stdout=subprocess.DEVNULL, **options)


@contextmanager
def throwaway_server(*settings):
    """Yields a superuser's URL."""
    with Server(*settings) as server:
        yield server.url
