import httpx


def test_the_page_allows_only_its_own_scripts_frames_and_images(serve):
    policy = httpx.get(serve(), trust_env=False).headers["content-security-policy"]
    rules = dict(rule.split(" ", 1) for rule in policy.split("; "))
    assert (rules["default-src"], rules["script-src"], rules["frame-src"]) == ("'none'", "'self'", "'self'")
    assert rules["img-src"] == "'self' data:"


def test_static_files_are_packed_revalidated_and_listed(serve):
    with httpx.Client(base_url=serve(), trust_env=False) as http:
        script = http.get("/static/page.js")
        assert script.headers["content-encoding"] == "gzip"
        assert http.get("/static/page.js", headers={"accept-encoding": "identity"}).content == script.content
        assert http.get("/static/page.js", headers={"if-none-match": script.headers["etag"]}).status_code == 304
        assert http.get("/static/..%2Fpage.py").status_code == 404
