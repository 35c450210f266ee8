"""Medu behind nginx with TLS, configured as docs/server.md shows."""

import re
import ssl
import subprocess
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, Request, build_opener

import pytest

from benchmarks import servers
from benchmarks.servers import ROOT
from tests.system.conftest import PASSWORD


def start_nginx(folder, port, medu_port):
    certificate = "-x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    files = ["-keyout", folder / "medu.key", "-out", folder / "medu.crt"]
    subprocess.run([servers.program("openssl"), "req", *certificate.split(), *files], check=True, capture_output=True)
    server = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "server.md").read_text(), re.DOTALL)[1]
    here = {"443": f"127.0.0.1:{port}", "8000": str(medu_port), "/etc/ssl": str(folder)}
    server = re.sub("|".join(here), lambda found: here[found[0]], server)
    paths = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(f"daemon off; pid pid; events {{}} http {{ access_log off; {paths} {server} }}")
    return servers.Service([servers.program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"])


def test_one_setting_makes_signing_up_work_through_tls_and_nothing_work_around_it(tmp_path):
    public = f"https://localhost:{(port := servers.free_port())}"
    medu, cookies = servers.Installation(tmp_path, MEDU_PUBLIC_URL=public), CookieJar()
    with medu.start("serve", "--port", str(medu.port), "--no-workers"), start_nginx(tmp_path, port, medu.port):
        link = servers.wait_for(lambda: re.search(r"https://\S+/first-account/\S+", medu.log))[0]
        servers.wait_for(lambda: servers.is_listening(port))
        tls = HTTPSHandler(context=ssl.create_default_context(cafile=tmp_path / "medu.crt"))
        browse = build_opener(ProxyHandler({}), tls, HTTPCookieProcessor(cookies)).open
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browse(link).read().decode())[1]
        form = urlencode({"csrfmiddlewaretoken": token, "username": "a", "password1": PASSWORD, "password2": PASSWORD})
        with pytest.raises(HTTPError, match="403"):
            browse(Request(link, form.encode(), {"Origin": "https://elsewhere.invalid"}))
        home = browse(Request(link, form.encode(), {"Origin": public}))
        assert (home.url, "Create project" in home.read().decode()) == (f"{public}/", True)
        assert home.headers["Strict-Transport-Security"].startswith("max-age=")
        assert {cookie.name: cookie.secure for cookie in cookies} == {"medu_csrf": True, "medu_session": True}
        assert browse(f"{medu.url}/").url == f"{public}/"
        assert browse(f"{medu.url}/readyz").url == f"{medu.url}/readyz"
    check = medu.run("check", "--deploy", "--fail-level", "WARNING")
    assert check.returncode == 0, check.stderr
