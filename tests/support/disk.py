"""A real file system that is small enough to fill. It is mounted in a namespace of its own."""

import os
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path


def with_own_mounts(script, *command):
    """The arguments that run a shell script, which may mount what it likes, and then the command."""
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    return ["unshare", "--mount", *as_root, "sh", "-ec", f'{script}\nexec "$@"', "sh", *map(str, command)]


def can_mount():
    try:
        return subprocess.run(with_own_mounts("", "true"), capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


class SmallDisk:
    """A command that was given to `attach` sees it at `folder`, and this process sees it at `files`.

    At the end of the `with` block the files are copied to `folder`, so that `url` then works anywhere.
    """

    def __init__(self, folder, megabytes):
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        self.megabytes = megabytes
        self.url = f"sqlite:///{self.folder}/gaintree.db"

    def __enter__(self):
        mount = f"mount -t tmpfs -o size={self.megabytes}m tmpfs '{self.folder}'; echo mounted"
        pipe = subprocess.PIPE
        self.holder = subprocess.Popen(with_own_mounts(mount, "cat"), stdin=pipe, stdout=pipe)
        assert self.holder.stdout.readline() == b"mounted\n"
        self.files = Path(f"/proc/{self.holder.pid}/root{self.folder}")
        return self

    def __exit__(self, *_):
        self.free()
        for file in filter(Path.is_file, self.files.iterdir()):
            (self.folder / file.name).write_bytes(file.read_bytes())
        self.holder.communicate()

    def attach(self, command):
        """Makes a `Command` that has not started yet see this disk."""
        as_user = [] if os.geteuid() == 0 else ["--user", "--preserve-credentials"]
        enter = ["nsenter", f"--target={self.holder.pid}", "--mount", *as_user]
        command.arguments[:0] = [*enter, "env", f"--chdir={command.folder.name}"]
        return command

    def fill(self):
        """Takes every free byte, as another program might."""
        with (self.files / "filler").open("ab", buffering=0) as filler, suppress(OSError):
            while True:
                filler.write(bytes(1 << 20))

    def free(self):
        (self.files / "filler").unlink(missing_ok=True)
