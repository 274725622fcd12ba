"""A private PostgreSQL server in a temporary folder."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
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

    def new_database(self, options=""):
        """The URL of a new, empty database."""
        name = f"test_{secrets.token_hex(4)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def execute(self, *statements, database="postgres"):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            connection.execute("SET default_transaction_read_only = off")
            for statement in statements:
                connection.execute(statement)

    @contextmanager
    def read_only(self):
        """Every session of the server refuses writes, from a moment after the start of the block."""
        self.execute("ALTER SYSTEM SET default_transaction_read_only = on", "SELECT pg_reload_conf()")
        try:
            yield
        finally:
            self.execute("ALTER SYSTEM RESET default_transaction_read_only", "SELECT pg_reload_conf()")

    def _run(self, program, *arguments):
        command = [self.programs / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL)
