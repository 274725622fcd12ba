import random

import pytest

from tests.support.disk import SmallDisk, can_mount
from tests.support.service import Service, eventually
from tests.support.tables import TENNIS

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not can_mount(), reason="mounts are not allowed")]


def random_table(megabytes, word):
    """Text that does not compress, and a word to look for in the database's files."""
    chance = random.Random(word)
    rows = (f"{chance.randbytes(1_000).hex()},{word}{row % 2}\n" for row in range(megabytes * 1_000))
    return f"text,class\n{''.join(rows)}".encode()


def is_ready(service):
    return service.client.get("/readyz").status_code == 200


def test_a_full_disk_serves_reads_restarts_and_is_cleared_by_deleting(tmp_path):
    with (
        SmallDisk(tmp_path, megabytes=64) as disk,
        disk.attach(Service(disk.url, web_processes=1)) as service,
    ):
        doomed = service.upload(random_table(8, "doomed"))
        service.build(doomed, validation=None)
        service.upload(random_table(4, "kept"))  # its pages must move for the file to shrink
        tree_id = service.build(service.upload(TENNIS))["tree_id"]
        expected = service.client.post(f"/v1/trees/{tree_id}/predictions", content=TENNIS).json()

        disk.fill()
        assert not is_ready(service)
        refused = service.client.post("/v1/datasets", content=random_table(1, "late"))
        assert (refused.status_code, refused.json()["code"]) == (503, "database_unavailable")

        for halt in (service.kill, service.stop):
            halt()
            disk.fill()
            service.launch()
            eventually(lambda: service.logged("Worker ready") or service.process.poll() is not None)
            assert len(service.get("/v1/datasets")["items"]) == 3
            assert service.client.post(f"/v1/trees/{tree_id}/predictions", content=TENNIS).json() == expected
            disk.fill()  # the restart gave back the space of the log
            assert not is_ready(service)

        assert service.client.delete(f"/v1/datasets/{doomed}?cascade=true").status_code == 204
        eventually(lambda: is_ready(service))
        eventually(
            lambda: all(b"doomed" not in file.read_bytes() for file in disk.files.glob("gaintree.db*"))
        )
        assert service.build(service.upload(random_table(1, "late")))["status"] == "succeeded"
        assert not service.logged('"level":"error"', ever=True)


def test_uploads_never_take_the_room_that_a_deletion_needs(tmp_path):
    with (
        SmallDisk(tmp_path, megabytes=24) as disk,
        disk.attach(Service(disk.url, 0, web_processes=1)) as service,
    ):
        table = random_table(3, "word")
        answers = [service.client.post("/v1/datasets", content=table) for _ in range(8)]
        assert {answer.status_code for answer in answers} == {201, 503}
        assert service.client.delete(answers[0].headers["Location"]).status_code == 204
        eventually(lambda: service.client.post("/v1/datasets", content=table).status_code == 201)
