"""Runs that last long enough to be disturbed."""

from .service import eventually
from .tables import noisy_csv


def start_run(service, repeats):
    """A run that a worker is busy with. One repeat takes a tenth of a second or more."""
    run = service.submit(dataset_id=service.upload(noisy_csv(20_000)), validation={"repeats": repeats})
    eventually(lambda: service.get(f"/v1/runs/{run['id']}")["status"] == "running")
    return run


def start_endless_run(service):
    return start_run(service, repeats=1_000)


def cancel(service, run):
    service.client.post(f"/v1/runs/{run['id']}/cancel").raise_for_status()


def builder_of(command, run, attempt=1):
    """The id of the process that began this attempt at the run."""
    starts = eventually(lambda: command.logged("Run started", ever=True, run_id=run["id"])[attempt - 1 :])
    return starts[0]["pid"]
