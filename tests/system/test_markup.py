"""Markup and a formula go into every text field, and are followed to every page and export."""

# ruff: noqa: F401, F811  # The cast is the database tests'.

import csv
from io import BytesIO, StringIO
from urllib.parse import quote, urljoin, urlsplit
from zipfile import is_zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import etree, html
from openpyxl import load_workbook
from playwright.sync_api import expect

from corpus.models import Job, Project, Upload, User
from exports.formats import FORMATS
from tests.platform.conftest import committing, edition, editor, lead, page, project, read, reviewer, verify
from tests.platform.exports.conftest import tiles, unzipped, write_releases
from tests.platform.imports.conftest import Importing

ODD = "=1\"'><evil evil=1>&lt;{{7}}"  # It leaves an attribute of either quote, and makes an element.
SHORT = '="><evil>'  # For a copy's label.
NOTE = "+l=1\"'><evil evil=1>+s"


@pytest.fixture
def filled(project, edition, tiles, lead, editor, read, verify):
    Project.objects.update(name=ODD)
    User.objects.update(first_name=ODD)
    Upload.objects.update(name=ODD)
    here = f"projects/{project.pk}"
    lead.post(f"editions/{edition.pk}/describe", title=ODD)
    lead.post(f"{here}/tokens", 201, name=ODD)
    sign = lead.post(f"{here}/signs", 201, code=ODD, name=ODD)
    texts = [read(spell=ODD, section=ODD, witness=siglum, copy=SHORT, position=ODD) for siglum in (ODD, "B1C")]
    for text, more in zip(texts, (f"-{NOTE}-|{SHORT}-‹{sign['code']}›", ""), strict=True):
        draft = editor.retype(text, text["mdc"] + more)
        editor.post(f"drafts/{text['id']}/gloss", version=draft["version"], transliteration=ODD, translation=ODD)
        editor.post(f"drafts/{text['id']}/comment", text=ODD)
    glyph = editor.relabel(texts[0]["glyphs"][1], sign["code"])["glyphs"][0]
    editor.post(f"glyphs/{glyph['id']}/footnote", version=glyph["version"], box=None, text=ODD)
    for witness in lead.get(f"{here}/witnesses/")["results"]:
        lead.post(f"witnesses/{witness['id']}/describe", necropolis=ODD, dating=ODD, support=ODD)
    verify(*texts)
    lead.post(f"{here}/assignments/assign", user=editor.user.pk, spell=project.spell_set.get().pk)
    Job.objects.all().delete()
    csv.writer(table := StringIO()).writerows([["section", "witness", "translation", ODD], [ODD + "2", ODD, ODD, ODD]])
    Importing(lead, project)("lines", {f"{ODD}.csv": table.getvalue()})
    Importing(lead, project).preview("lines", {ODD: f"section,witness,mdc\na,b,{SHORT}"})
    lead.post(f"{here}/releases", 201, name=ODD, description=ODD)
    return texts[0]


def check_markup(content, name):
    if content.lstrip().lower().startswith(b"<!doctype html"):
        tree = html.fromstring(content)
    elif content.startswith(b"<"):
        tree = etree.fromstring(content)
    else:
        return None
    assert tree.xpath("//*[local-name() = 'evil' or @evil]") == [], name
    return tree


def check_file(content, name):
    if name.endswith(".xlsx"):
        cells = [cell for row in load_workbook(BytesIO(content)).active for cell in row]
        assert ODD in [cell.value for cell in cells]
        assert "f" not in {cell.data_type for cell in cells}
    elif name.endswith(".csv"):
        cells = [cell for row in csv.reader(StringIO(content.decode())) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+@"))], name
    elif name.endswith(".zip"):
        for member, inner in unzipped(content).items():
            assert not set(member) & set('/\\"<>')
            check_markup(inner, member)


def test_it_stays_text_on_every_screen_and_in_every_file(filled, project, lead):
    base, asked = f"/projects/{project.pk}", quote(ODD)
    waiting = ["/", *(f"{base}/exports/{key}/" for key in FORMATS), f"{base}/search/?translation={asked}"]
    waiting += [f"{base}/{screen}{asked}" for screen in ("go/?q=", "spellings/?witness=", "search/?signs=", "signs/")]
    seen, shown = set(waiting), set()
    while waiting:
        response = lead.client.get(address := waiting.pop(), follow=True)
        assert response.status_code in (200, 404, 409), address
        content, (kind, _, name) = response.getvalue(), response.get("Content-Disposition", "").partition("filename")
        check_file(content, name.strip('"'))
        if not kind and (tree := check_markup(content, address)) is not None:
            shown |= {response.resolver_match.url_name} if ODD in "".join(tree.itertext()) else set()
            links = {urljoin(address, link).partition("#")[0] for link in tree.xpath("//a/@href | //img/@src")}
            waiting += sorted(link for link in links - seen if not urlsplit(link).netloc and "/static/" not in link)
            seen |= links
    everywhere = "dashboard history import members page queue release search sign sign_list synopsis tokens unplaced"
    assert shown >= set(everywhere.split())


def test_it_stays_text_in_the_workbench(database_beside_browser, live_server, settings, filled, page, editor, new_tab):
    tab, session = new_tab(), editor.client.cookies[settings.SESSION_COOKIE_NAME]
    tab.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    tab.goto(f"{live_server.url}/pages/{page.pk}/#{filled['id']}")
    expect(tab.locator("#text-title")).to_contain_text(ODD)
    tab.evaluate("document.querySelectorAll('#text details').forEach((details) => (details.open = true))")
    for part in ("#comments", "#text-history"):
        expect(tab.locator(part)).to_contain_text(ODD)
    tab.keyboard.type("/evil")
    expect(tab.locator("#found")).to_contain_text(ODD)
    assert tab.locator("evil, [evil]").count() == 0
    tab.close()
