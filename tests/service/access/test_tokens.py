"""Signed tokens, with a secret and with published keys."""

import json
import re
import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from starlette.responses import JSONResponse

from tests import servers
from tests.client import Client

SECRET = "s" * 40
KEY, OTHER_KEY = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))


def bearing(key=SECRET, algorithm="HS256", **claims):
    claims = {"sub": "ann", "exp": time.time() + 600} | claims
    token = jwt.encode({name: value for name, value in claims.items() if value}, key, algorithm, {"kid": "1"})
    return {"authorization": f"Bearer {token}"}


def test_a_claim_picks_the_rows_and_no_header_names_the_user(serve, provider, tmp_path):
    (tmp_path / "sales.csv").write_text("tenant,owner,amount\n7,ann,10\n8,ann,200\n7,bob,3000\n")
    where = "tenant = $tenant AND (owner = $user OR 'boss' IN $groups)"
    (tmp_path / "touchable.toml").write_text(f'[sources.sales]\npath = "sales.csv"\nwhere = "{where}"')
    url = serve(TOUCHABLE_JWT_SECRET=SECRET, TOUCHABLE_TOKEN="t" * 40)
    pretending = {"x-touchable-user": "bob", "x-touchable-groups": "boss"}
    for claims, total in [({"tenant": 7, "groups": ["boss"]}, 3010), ({}, None), ({"tenant": "7"}, 10)]:
        provider.answer("```table\nSELECT sum(amount) AS total FROM sales\n```", "table")
        client = Client(url, headers=bearing(**claims) | pretending)
        assert client.ask("Total?").widget["spec"]["rows"] == [[total]]
    namesake = Client(url, headers={"authorization": f"Bearer {'t' * 40}", "x-touchable-user": "ann"})
    assert [one.get(f"/threads/{client.thread}").status_code for one in (client, namesake)] == [200, 404]


def test_a_token_that_is_forged_expired_or_unsigned_is_refused(serve):
    client = Client(serve(TOUCHABLE_JWT_SECRET=SECRET))
    refused = [bearing("x" * 40), bearing(None, "none"), bearing(exp=1), bearing(exp=None), bearing(sub=None), {}]
    refused += [bearing(KEY, "ES256"), bearing(sub="a\0"), {"authorization": "Bearer a.b"}]
    assert {client.get("/notes", headers=headers).status_code for headers in refused} == {401}
    assert client.get("/notes", headers=bearing(aud="any")).status_code == 200


def test_every_route_but_the_public_ones_refuses_a_bad_token(serve):
    client = Client(serve(TOUCHABLE_JWT_SECRET=SECRET, TOUCHABLE_OPEN_TO_ANYONE="true"))
    paths = client.get("/openapi.json", headers=bearing()).json()["paths"] | {"/mcp": ["post"], "/config": ["get"]}
    routes = [(method, re.sub("{.*?}", "a", path)) for path, methods in paths.items() for method in methods]
    assert ("post", "/conversation") in routes
    bad = [bearing("x" * 40), bearing(None, "none"), bearing(exp=1), bearing(SECRET * 2, "HS512")]
    passed = {
        path
        for method, path in routes
        for headers in bad
        if client.request(method, path, headers=headers | {"x-touchable-user": "ann"}).status_code != 401
    }
    assert passed <= {"/frames/a", "/session", "/healthz", "/readyz"}


def test_published_keys_need_the_audience_and_the_issuer(serve):
    published = json.loads(jwt.algorithms.ECAlgorithm.to_jwk(KEY.public_key())) | {"kid": "1"}
    with servers.running(JSONResponse({"keys": [published]})) as keys:
        with pytest.raises(SystemExit, match="needs TOUCHABLE_JWT_AUDIENCE"):
            serve(TOUCHABLE_JWKS_URL=keys)
        client = Client(serve(TOUCHABLE_JWKS_URL=keys, TOUCHABLE_JWT_AUDIENCE="chat", TOUCHABLE_JWT_ISSUER="app"))
        ours = {"aud": "chat", "iss": "app"}
        assert client.get("/notes", headers=bearing(KEY, "ES256", **ours)).status_code == 200
        refused = [bearing(OTHER_KEY, "ES256", **ours), bearing(**ours)]
        refused += [bearing(KEY, "ES256", **ours | {name: "other"}) for name in ours]
        assert {client.get("/notes", headers=headers).status_code for headers in refused} == {401}


def test_one_persons_tenants_share_nothing_but_what_was_stored_with_none(serve, provider):
    client = Client(serve(TOUCHABLE_JWT_SECRET=SECRET))
    north, south, path = bearing(tenant="north"), bearing(tenant="south"), f"/threads/{client.thread}"
    for _ in range(3):
        provider.answer("Noted.", "text")
    client.ask("Hello", headers=bearing())
    assert [client.get(path, headers=one).status_code for one in (north, south)] == [200, 200]
    client.ask("The north's secret", headers=north)
    client.post("/notes", json={"text": "Another secret"}, headers=north)
    assert [client.get(path, headers=one).status_code for one in (north, south, bearing())] == [200, 404, 404]
    assert client.thread not in client.get("/threads", headers=south).text
    client.ask("What do you know?", headers=south)
    assert "secret" not in json.dumps(provider.fills[-1]["messages"])
    assert [len(client.get(path, headers=one).json()["messages"]) for one in (north, south)] == [4, 2]
