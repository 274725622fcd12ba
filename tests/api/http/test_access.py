import pytest

KEYS = {"api_keys": ("writer-1", "writer-2"), "read_keys": ("reader",)}


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def every_operation(client):
    for rule in client.application.url_map.iter_rules():
        path = rule.build(dict.fromkeys(rule.arguments, 1) | {"kind": "runs"}, append_unknown=False)[1]
        yield from ((method, path) for method in rule.methods)


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:8000", "[::1]:8000"])
def test_without_keys_loopback_names_are_served(client, host):
    assert client.get("/v1/runs", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["example.test", "localhost.example.test", "127.0.0.1.example.test:8000"])
def test_without_keys_other_names_are_refused(client, host):
    answer = client.get("/v1/runs", headers={"Host": host})
    assert (answer.status_code, answer.json["code"]) == (403, "foreign_host")


def test_with_keys_any_name_is_served(make_client):
    headers = {"Host": "example.test", **bearer("writer-2")}
    assert make_client(**KEYS).get("/v1/runs", headers=headers).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://localhost"}, 201),
        ({"Origin": "https://in-front-of-a-proxy.test", "Sec-Fetch-Site": "same-origin"}, 201),
    ],
)
@pytest.mark.parametrize("keys", [{}, KEYS])
def test_only_the_services_own_pages_may_write(make_client, keys, headers, status):
    client, request = make_client(**keys), {"headers": headers, "auth": ("", "writer-1")}
    assert client.post("/v1/datasets", data="x,y\n1,a\n2,b\n", **request).status_code == status
    assert client.get("/v1/datasets", **request).status_code == 200


def test_with_keys_only_the_health_checks_are_open(make_client):
    client = make_client(**KEYS)
    statuses = {each: client.open(each[1], method=each[0]).status_code for each in every_operation(client)}
    assert {path for (_, path), status in statuses.items() if status != 401} == {"/healthz", "/readyz"}


@pytest.mark.parametrize("given", ["Bearer writer", "Bearer ", "Bearer é", "Basic !!", "Digest writer-1"])
def test_a_wrong_key_makes_a_browser_ask(make_client, given):
    answer = make_client(**KEYS).get("/v1/runs", headers={"Authorization": given})
    assert (answer.status_code, answer.www_authenticate.type) == (401, "basic")


def test_a_key_may_be_any_text_as_token_or_password(make_client):
    client = make_client(api_keys=("a=b+c/==",))
    assert client.get("/v1/runs", headers=bearer("a=b+c/==")).status_code == 200
    assert client.get("/v1/runs", auth=("anyone", "a=b+c/==")).status_code == 200


def test_a_read_key_may_only_read_and_predict(make_client):
    client = make_client(**KEYS)
    allowed = {
        (method, path)
        for method, path in every_operation(client)
        if client.open(path, method=method, headers=bearer("reader")).status_code not in (401, 403)
    }
    reads = {each for each in every_operation(client) if each[0] in ("GET", "HEAD", "OPTIONS")}
    in_api = ["/v1/trees/1/predictions", "/v1/trees/1/predictions.csv", "/v1/trees/1/drift"]
    in_pages = ["/preview", "/trees/1/predict", "/trees/1/predictions", "/trees/1/drift"]
    assert allowed == reads | {("POST", path) for path in in_api + in_pages}


def test_read_keys_alone_do_not_leave_the_service_open(make_client):
    assert make_client(read_keys=("reader",)).get("/v1/runs").status_code == 401
