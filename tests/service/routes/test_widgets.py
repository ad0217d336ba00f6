from urllib.parse import unquote

from tests.renderers.samples import SPECS


def test_a_frame_is_sandboxed_and_cached(client):
    response = client.get("/frames/table")
    assert response.headers["content-security-policy"].startswith("default-src 'none'")
    assert response.headers["content-security-policy"].endswith("sandbox allow-scripts")
    assert client.get("/frames/table", headers={"if-none-match": response.headers["etag"]}).status_code == 304
    assert client.get("/frames/engine").status_code == 404


def test_export_names_the_file_and_keeps_the_state(client):
    response = client.post(
        "/export", json={"spec": SPECS["bill-split"], "format": "md", "state": {"inputs": {"people": 8}}}
    )
    assert unquote(response.headers["content-disposition"]) == "attachment; filename*=UTF-8''저녁값-나누기.md"
    assert "₩18,400" in response.text


def test_export_says_why_a_spec_is_refused(client):
    response = client.post("/export", json={"spec": SPECS["plans-chart"], "format": "csv"})
    assert (response.status_code, response.json()["code"]) == (422, "SPEC_INVALID")
    assert "no source named 'table1'" in response.json()["message"]
