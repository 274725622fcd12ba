"""A proxy in front of a real service, which can spoil chosen requests as a network or a gateway would."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

_OWN_HEADERS = {"connection", "content-encoding", "content-length", "transfer-encoding"}


class Relay(ThreadingHTTPServer):
    """`requests` lists each request that came, as in "POST /v1/runs"."""

    def __init__(self, service):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.service = service
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.faults = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def spoil(self, request, *faults):
        """The next requests that start with this text meet these faults, one each.

        A fault is given a function that forwards the request. It returns the answer, or None to hang up.
        """
        self.faults += [(request, fault) for fault in faults]

    def take_fault(self, request):
        for index, (start, _) in enumerate(self.faults):
            if request.startswith(start):
                return self.faults.pop(index)[1]
        return lambda forward: forward()


def lose_request(forward):
    return None


def lose_answer(forward):
    forward()


def answer_with(status, **headers):
    return lambda forward: httpx.Response(status, headers=headers)


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(request := f"{self.command} {self.path}")

        def forward():
            headers = {name: value for name, value in self.headers.items() if name != "Host"}
            with suppress(httpx.TransportError):
                return self.server.service.client.request(
                    self.command, self.path, content=body, headers=headers
                )

        if (answer := self.server.take_fault(request)(forward)) is not None:
            self.send_response(answer.status_code)
            for name, value in answer.headers.items():
                if name not in _OWN_HEADERS:
                    self.send_header(name, value)
            self.send_header("Content-Length", str(len(answer.content)))
            self.end_headers()
            self.wfile.write(answer.content)

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        pass
