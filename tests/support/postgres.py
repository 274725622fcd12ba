"""A private PostgreSQL server in a temporary folder."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg


def find_programs():
    """The folder that holds PostgreSQL's programs, or None. Debian keeps them off the PATH."""
    found = [shutil.which("pg_ctl"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), reverse=True)]
    return next((Path(program).resolve().parent for program in found if program), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="gaintree-postgres-"))
        self.port = free_port()
        self.password = secrets.token_hex(8)
        self.programs = find_programs()
        self.user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root

    def __enter__(self):
        (self.folder / "password").write_text(self.password)
        if self.user:
            for path in [self.folder, self.folder / "password"]:
                shutil.chown(path, self.user)
        self._run(
            "initdb", "data", "-U", "gaintree", "-E", "UTF8", "-A", "scram-sha-256", "-N", "--pwfile=password"
        )
        self.start()
        return self

    def __exit__(self, *_):
        if (self.folder / "data/postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c max_connections=300"
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def crash(self):
        """Stops at once, without a checkpoint, so the next start has to recover."""
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def url(self, name):
        return f"postgresql://gaintree:{self.password}@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        """The URL of a new, empty database."""
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def _run(self, program, *arguments):
        command = [self.programs / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL)
