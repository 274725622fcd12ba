import pytest

from tests.support.service import Service, eventually

pytestmark = pytest.mark.slow


def test_erased_rows_leave_both_of_sqlites_files(tmp_path):
    def stored(text):
        return any(text in path.read_bytes() for path in tmp_path.iterdir())

    def table(word, rows):
        return b"note,y\n" + b"".join(b"%s %d,%d\n" % (word, row, row % 2) for row in range(rows))

    with Service(f"sqlite:///{tmp_path}/gaintree.db", workers=0) as service:
        paths = []
        for rows in [10, 100, 5_000] * 10:  # kept and erased rows come to share pages, which then split
            service.upload(table(b"public", rows))
            paths.append(f"/v1/datasets/{service.upload(table(b'private', rows))}")
        assert stored(b"private")
        for index, path in enumerate(paths):
            service.client.delete(f"{path}/rows" if index % 2 else path).raise_for_status()
        assert eventually(lambda: not stored(b"private"), seconds=60)
        assert stored(b"public")
